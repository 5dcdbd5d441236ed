//! libpq's password file, `.pgpass`: lines of `HOST:PORT:DATABASE:USER:PASSWORD`, where `*` matches anything.

/// The password of the first line that matches the host, the port, the database and the user.
pub(super) fn look_up(file: &str, wanted: [&str; 4]) -> Option<String> {
    file.lines().filter(|line| !line.starts_with('#')).map(fields).find_map(|fields| {
        let matches = fields.iter().zip(wanted).all(|(field, wanted)| field == "*" || field == wanted);
        fields.into_iter().nth(4).filter(|_| matches)
    })
}

/// A backslash escapes the next character.
fn fields(line: &str) -> Vec<String> {
    let (mut fields, mut field, mut characters) = (Vec::new(), String::new(), line.chars());
    while let Some(character) = characters.next() {
        match character {
            ':' => fields.push(std::mem::take(&mut field)),
            '\\' => field.push(characters.next().unwrap_or('\\')),
            _ => field.push(character),
        }
    }
    fields.push(field);
    fields
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_line_that_matches_counts() {
        let file = "#*:*:*:*:comment\r\na:5432:games\r\n\\:\\:1:*:games:ann:one\\:\\\\\r\n*:5432:*:ann:two\r\n";
        assert_eq!(look_up(file, ["::1", "5432", "games", "ann"]).unwrap(), r"one:\");
        assert_eq!(look_up(file, ["a", "5432", "games", "ann"]).unwrap(), "two");
        assert_eq!(look_up(file, ["a", "5432", "games", "bob"]), None);
    }
}
