//! A game's options as rows of a form and as help, built from the server's description of them.

use games::CLOCK;
use protocol::{GameInfo, OptionType, Options, Value};

use crate::widgets::{FieldEdit, FormRow, step_choice};
use crate::words::{option_value, preset_of, rules_in_force, safe, safe_lines, value_of};

#[derive(Clone, Copy)]
pub enum RuleField {
    Preset,
    /// Its place among the game's options.
    Option(usize),
}

/// The named sets, the single rules, and the clock. A rule that no named set accounts for is always in view.
pub fn rows<Id>(game: &GameInfo, options: &Options, id: impl Fn(RuleField) -> Id) -> Vec<FormRow<Id>> {
    let (preset, mut rows) = (preset_of(options, game), Vec::new());
    if !game.presets.is_empty() {
        let (name, help) = preset.map_or(("your own", "The house rules below."), |it| (&it.name, &it.help));
        rows.push(FormRow::choice(id(RuleField::Preset), "Rules", safe(name), safe(help)));
        rows.push(FormRow::expander(id(RuleField::Preset), "Single rules", "Change the rules one by one."));
    }
    let known = game.options.iter().enumerate().filter(|(_, option)| option.kind != OptionType::Unknown);
    let (clock, house): (Vec<_>, Vec<_>) = known.partition(|(_, option)| option.name == CLOCK.name);
    for (index, option) in house.into_iter().chain(clock) {
        let (value, is_rule) = (value_of(option, options), option.name != CLOCK.name && !game.presets.is_empty());
        let label = format!("{}{}", if is_rule { "  " } else { "" }, safe(&option.label));
        let row = FormRow::choice(id(RuleField::Option(index)), label, option_value(option, value), safe(&option.help));
        let is_told = *value == option.default || preset.is_some_and(|it| it.options.0.contains_key(&option.name));
        rows.push(if is_rule && is_told { row.detail() } else { row });
    }
    rows
}

pub fn edit(game: &GameInfo, options: &mut Options, setting: RuleField, edit: FieldEdit) {
    let RuleField::Option(index) = setting else {
        let presets: Vec<_> = game.presets.iter().map(Some).collect();
        if let (Some(preset), FieldEdit::Step(_)) = (step_choice(&presets, &preset_of(options, game), edit), edit) {
            options.0.retain(|name, _| name == CLOCK.name);
            options.0.extend(preset.options.0.clone());
        }
        return;
    };
    let Some(option) = game.options.get(index) else { return };
    let value = match (&option.kind, value_of(option, options).clone()) {
        (OptionType::Integer { min, max, .. }, Value::Integer(number)) => {
            Value::Integer(edit.apply_to_number(number, *min, *max))
        }
        (OptionType::Choice { choices }, Value::Choice(word)) => Value::Choice(step_choice(choices, &word, edit)),
        (_, Value::Boolean(mut on)) => {
            edit.apply_to_switch(&mut on);
            Value::Boolean(on)
        }
        (_, value) => value,
    };
    // The clock's default depends on who plays, so there the usual value still says something.
    if value == option.default && option.name != CLOCK.name {
        options.0.remove(&option.name);
    } else {
        options.0.insert(option.name.clone(), value);
    }
}

/// Sections of the help: the rules in force at a table, and then the game's own.
pub fn help(game: &GameInfo, options: &Options) -> Vec<(String, String)> {
    let in_force = Some(rules_in_force(options, game).join("\n")).filter(|text| !text.is_empty());
    let own = (format!("How {} is played", safe(&game.title)), safe_lines(&game.rules));
    in_force.map(|text| ("At this table".into(), text)).into_iter().chain([own]).collect()
}
