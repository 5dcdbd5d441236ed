//! The small language of bonus rules, evaluated in exact fractions. [`Bonus`](crate::Bonus) describes it.

use num_traits::{CheckedAdd, CheckedDiv, CheckedMul, CheckedSub, Zero};

use crate::Number;
use crate::error::{Error, invalid};
use crate::number::Fraction;

/// This also bounds how deep the parser and the evaluator recurse.
const MAX_LENGTH: usize = 300;

/// Something that a formula can ask about one side of a match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Variable {
    Won,
    Drawn,
    Lost,
    Score,
    Margin,
    Overs,
    RunRate,
    Figure(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Or,
    And,
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    More,
    Plus,
    Minus,
    Times,
    Over,
}

const COMPARISON: u8 = 2;

impl Operator {
    /// The operator and how tightly it binds.
    fn named(word: &str) -> Option<(Self, u8)> {
        Some(match word {
            "or" => (Self::Or, 0),
            "and" => (Self::And, 1),
            "<" => (Self::Less, COMPARISON),
            "<=" | "≤" => (Self::AtMost, COMPARISON),
            "=" | "==" => (Self::Equal, COMPARISON),
            "!=" | "<>" => (Self::Unequal, COMPARISON),
            ">=" | "≥" => (Self::AtLeast, COMPARISON),
            ">" => (Self::More, COMPARISON),
            "+" => (Self::Plus, 3),
            "-" => (Self::Minus, 3),
            "*" => (Self::Times, 4),
            "/" => (Self::Over, 4),
            _ => return None,
        })
    }
}

/// Truth is 1 and falsehood 0, but the parser keeps conditions and amounts from being mixed up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Formula {
    Constant(Fraction),
    Variable { variable: Variable, of_opponent: bool },
    Apply(Operator, Box<[Formula; 2]>),
}

impl Formula {
    pub fn condition(text: &str) -> Result<Self, Error> {
        Self::parse(text, true)
    }

    pub fn amount(text: &str) -> Result<Self, Error> {
        Self::parse(text, false)
    }

    fn parse(text: &str, condition: bool) -> Result<Self, Error> {
        if text.len() > MAX_LENGTH {
            return Err(invalid!("a formula has at most {MAX_LENGTH} characters"));
        }
        let lower = text.to_lowercase();
        let mut parser = Parser { rest: &lower };
        let formula = parser.formula(0).and_then(|formula| match parser.next() {
            "" => formula.expect(condition),
            word => Err(format!("{word:?} is out of place")),
        });
        formula.map_err(|problem| invalid!("in the formula {text:?}, {problem}"))
    }

    fn expect(self, condition: bool) -> Result<Self, String> {
        use Operator::{Minus, Over, Plus, Times};
        let is_condition = match &self {
            Self::Constant(_) | Self::Apply(Plus | Minus | Times | Over, _) => false,
            Self::Variable { variable, .. } => matches!(variable, Variable::Won | Variable::Drawn | Variable::Lost),
            Self::Apply(..) => true,
        };
        match (condition, is_condition) {
            (true, false) => {
                Err("a number stands where a condition such as \"lost\" or \"tries >= 4\" is needed".into())
            }
            (false, true) => Err("a condition stands where a number is needed: join conditions with \"and\"".into()),
            _ => Ok(self),
        }
    }

    fn variables(&self) -> Vec<&Variable> {
        match self {
            Self::Constant(_) => Vec::new(),
            Self::Variable { variable, .. } => vec![variable],
            Self::Apply(_, operands) => operands.iter().flat_map(Self::variables).collect(),
        }
    }

    pub fn figures(&self) -> impl Iterator<Item = &str> {
        self.variables().into_iter().filter_map(|variable| match variable {
            Variable::Figure(name) => Some(name.as_str()),
            _ => None,
        })
    }

    pub fn is_constant(&self) -> bool {
        self.variables().is_empty()
    }

    pub fn uses_overs(&self) -> bool {
        self.variables().into_iter().any(|variable| matches!(variable, Variable::Overs | Variable::RunRate))
    }

    /// `look_up` is given a variable and whether it is the opponent's.
    pub fn value(&self, look_up: &impl Fn(&Variable, bool) -> Result<Fraction, String>) -> Result<Fraction, String> {
        let (operator, [left, right]) = match self {
            Self::Constant(value) => return Ok(*value),
            Self::Variable { variable, of_opponent } => return look_up(variable, *of_opponent),
            Self::Apply(operator, operands) => (*operator, &**operands),
        };
        let left = left.value(look_up)?;
        if operator == Operator::And && left.is_zero() || operator == Operator::Or && !left.is_zero() {
            return Ok(left);
        }
        let right = right.value(look_up)?;
        let value = match operator {
            Operator::And | Operator::Or => Some(right),
            Operator::Less => Some(truth(left < right)),
            Operator::AtMost => Some(truth(left <= right)),
            Operator::Equal => Some(truth(left == right)),
            Operator::Unequal => Some(truth(left != right)),
            Operator::AtLeast => Some(truth(left >= right)),
            Operator::More => Some(truth(left > right)),
            Operator::Plus => left.checked_add(&right),
            Operator::Minus => left.checked_sub(&right),
            Operator::Times => left.checked_mul(&right),
            Operator::Over if right.is_zero() => {
                return Err("it divides by zero: multiply the other side instead".into());
            }
            Operator::Over => left.checked_div(&right),
        };
        value.ok_or_else(|| "its numbers grow too large".into())
    }
}

pub(super) fn truth(holds: bool) -> Fraction {
    i128::from(holds).into()
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    /// The next word, number or sign; empty at the end.
    fn peek(&self) -> &'a str {
        let in_word = |letter: char| letter.is_alphanumeric() || "_.".contains(letter);
        let in_comparison = |letter: char| "<>=!".contains(letter);
        let rest = self.rest.trim_start();
        let end = match rest.chars().next() {
            Some(first) if in_word(first) => rest.find(|letter| !in_word(letter)),
            Some(first) if in_comparison(first) => rest.find(|letter| !in_comparison(letter)),
            first => first.map(char::len_utf8),
        };
        &rest[..end.unwrap_or(rest.len())]
    }

    fn next(&mut self) -> &'a str {
        let word = self.peek();
        self.rest = &self.rest.trim_start()[word.len()..];
        word
    }

    /// Reads on for as long as the operators bind at least this tightly.
    fn formula(&mut self, loosest: u8) -> Result<Formula, String> {
        let mut left = self.operand()?;
        while let Some((operator, binding)) = Operator::named(self.peek()).filter(|&(_, binding)| binding >= loosest) {
            self.next();
            let joins_conditions = binding < COMPARISON;
            let right = self.formula(binding + 1)?.expect(joins_conditions)?;
            left = Formula::Apply(operator, Box::new([left.expect(joins_conditions)?, right]));
        }
        Ok(left)
    }

    fn operand(&mut self) -> Result<Formula, String> {
        match self.next() {
            "" => Err("the end comes where a name or a number is needed".into()),
            "(" => match (self.formula(0)?, self.next()) {
                (inner, ")") => Ok(inner),
                _ => Err("a bracket is not closed".into()),
            },
            "-" => {
                let operands = [Formula::Constant(Fraction::zero()), self.operand()?.expect(false)?];
                Ok(Formula::Apply(Operator::Minus, Box::new(operands)))
            }
            word if word.starts_with(char::is_alphabetic) && Operator::named(word).is_none() => Ok(look_up(word)),
            word => match Number::parse(word) {
                Some(number) => Ok(Formula::Constant(number.fraction())),
                None => Err(format!("{word:?} stands where a name or a number is needed")),
            },
        }
    }
}

fn look_up(word: &str) -> Formula {
    let name = word.strip_prefix("opponent_");
    let variable = match name.unwrap_or(word) {
        "won" => Variable::Won,
        "drawn" => Variable::Drawn,
        "lost" => Variable::Lost,
        "score" => Variable::Score,
        "margin" => Variable::Margin,
        "overs" => Variable::Overs,
        "run_rate" => Variable::RunRate,
        figure => Variable::Figure(figure.to_owned()),
    };
    Formula::Variable { variable, of_opponent: name.is_some() }
}
