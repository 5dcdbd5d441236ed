//! The numbers that the flags of `parlor life` take.

use life::BigUint;

pub fn generations(text: &str) -> Result<BigUint, String> {
    ui::life::parse_generations(text)
}

pub fn memory(text: &str) -> Result<usize, &'static str> {
    let text = text.to_ascii_uppercase();
    let unit = text.trim_start_matches(|character: char| character.is_ascii_digit() || character == '.');
    let bytes = match unit.trim() {
        "" | "M" | "MB" | "MIB" => Some(1u32 << 20),
        "G" | "GB" | "GIB" => Some(1 << 30),
        _ => None,
    };
    match (text[..text.len() - unit.len()].parse::<f64>(), bytes) {
        (Ok(number), Some(bytes)) if number * f64::from(bytes) >= f64::from(1 << 20) => {
            Ok((number * f64::from(bytes)) as usize)
        }
        _ => Err("expected a size of at least 1M, such as 512M or 8G"),
    }
}
