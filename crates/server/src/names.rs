//! What people may write where others will read it: names, and lines of chat.

use protocol::{ErrorCode, Player, Refusal, SmolStr, limits};
use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};
use unicode_script::{Script, UnicodeScript};

/// Scripts with letters that pass for one another's. A name may use one of them, beside any other script.
const LOOK_ALIKES: [Script; 9] = [
    Script::Latin,
    Script::Greek,
    Script::Cyrillic,
    Script::Armenian,
    Script::Cherokee,
    Script::Coptic,
    Script::Lisu,
    Script::Tifinagh,
    Script::Canadian_Aboriginal,
];

/// A player's name that has been checked.
#[derive(Debug)]
pub(crate) struct Name {
    pub shown: SmolStr,
    pub key: String,
}

impl Name {
    pub fn new(typed: &str) -> Result<Name, Refusal> {
        let refuse = |why: String| Err(ErrorCode::BadName.because(why));
        let shown: SmolStr = typed.nfc().collect();
        let key = key(&shown);
        if !(1..=limits::NAME).contains(&shown.chars().count()) {
            return refuse(format!("a name has 1 to {} characters", limits::NAME));
        }
        if shown.contains(char::is_whitespace) {
            let joined = Name::new(&shown.split_whitespace().collect::<Vec<_>>().join("_"));
            let advice = joined.map(|joined| format!(": try {}", joined.shown)).unwrap_or_default();
            return refuse(format!("a name cannot have a space in it{advice}"));
        }
        if let Some(stray) = shown.chars().find(|&c| !belongs_in_a_name(c)) {
            let stray = if stray.is_ascii_graphic() { stray.to_string() } else { format!("{stray:?}") };
            return refuse(format!(
                "a name cannot have {stray} in it: use letters, digits, hyphens, underscores and dots"
            ));
        }
        if shown.starts_with(|c: char| c.general_category_group() == GeneralCategoryGroup::Mark) {
            return refuse("a name cannot begin with a combining mark".into());
        }
        let mut scripts = LOOK_ALIKES.iter().filter(|&&script| shown.nfkc().any(|c| c.script() == script));
        if let (Some(one), Some(other)) = (scripts.next(), scripts.next()) {
            return refuse(format!("a name cannot mix {one} and {other} letters, which look alike"));
        }
        if let Some(bot) = Player::built_in_named(&key) {
            return refuse(format!("{bot} is the name of a built-in bot: choose another"));
        }
        Ok(Name { shown, key })
    }

    /// This name with a number, cut so that it still fits.
    pub fn numbered(&self, number: u32) -> Option<Name> {
        let number = number.to_string();
        let stem: String = self.shown.chars().take(limits::NAME - number.len()).collect();
        Name::new(&(stem + &number)).ok()
    }
}

/// The form in which names are compared: after NFKC and case folding.
pub(crate) fn key(name: &str) -> String {
    caseless::default_case_fold_str(&name.nfkc().collect::<String>()).nfkc().collect()
}

fn belongs_in_a_name(c: char) -> bool {
    // These are letters and marks to Unicode, and show as nothing.
    let invisible = matches!(c,
        '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}' | '\u{180b}'..='\u{180f}' | '\u{3164}'
        | '\u{fe00}'..='\u{fe0f}' | '\u{ffa0}' | '\u{e0100}'..='\u{e01ef}');
    let written = matches!(c.general_category_group(), GeneralCategoryGroup::Letter | GeneralCategoryGroup::Mark);
    (written && !invisible) || c.general_category() == GeneralCategory::DecimalNumber || "-_.".contains(c)
}

/// One line that cannot steer a terminal or turn its neighbours round.
pub(crate) fn harmless_line(text: &str) -> String {
    let steers = |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let spaced = text.trim().chars().map(|c| if c.is_whitespace() { ' ' } else { c });
    spaced.filter(|&c| !steers(c)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_of_any_script_are_welcome() {
        for name in ["ann", "Zoë", "Zoe\u{308}", "東京たろうA", "Иван", "हिन्दी", "محمد٣", "a.b-c_9", "greedy2", "Σοφία"]
        {
            assert!(Name::new(name).is_ok(), "{name}");
        }
    }

    #[test]
    fn names_that_could_mislead_are_refused() {
        let long = "x".repeat(25);
        for name in
            ["", &long, "a b", "a\x1b[2J", "\u{430}nn", "gr\u{3bf}k", "ann\u{3164}", "\u{301}a", "a\u{200b}", "😀"]
        {
            assert_eq!(Name::new(name).unwrap_err().code, ErrorCode::BadName, "{name:?}");
        }
        for bot in ["greedy", "Greedy", "ｇｒｅｅｄｙ", "random-2"] {
            assert!(Name::new(bot).unwrap_err().message.contains("built-in"), "{bot}");
        }
    }

    #[test]
    fn a_name_of_two_words_is_told_how_to_be_one() {
        assert_eq!(Name::new("Mary Ann").unwrap_err().message, "a name cannot have a space in it: try Mary_Ann");
        assert!(Name::new("O'Neil").unwrap_err().message.starts_with("a name cannot have ' in it"));
    }

    #[test]
    fn names_are_one_after_nfkc_and_case_folding() {
        for (one, other) in
            [("Zoë", "ZOE\u{308}"), ("Straße", "STRASSE"), ("ﬁn", "FIN"), ("ａｎｎ", "Ann"), ("ΟΔΟΣ", "οδος")]
        {
            assert_eq!(key(one), key(other));
        }
        assert_ne!(key("Zoe"), key("Zoë"));
    }

    #[test]
    fn chat_loses_what_would_steer_a_terminal() {
        assert_eq!(harmless_line(" a\x1b[2J\r\nb\u{9b}\u{202e}c👩‍💻 "), "a[2J  bc👩‍💻");
    }
}
