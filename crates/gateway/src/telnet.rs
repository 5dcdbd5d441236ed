//! What a terminal sends beside the typed text: telnet's negotiation, three kinds of line end, and backspaces.

const IAC: u8 = 0xff;
const INTERRUPT: u8 = 0xf4;
const SUBNEGOTIATION: u8 = 0xfa;
const SUBNEGOTIATION_END: u8 = 0xf0;
const WILL: u8 = 0xfb;
const DONT: u8 = 0xfe;

/// Takes one byte at a time, so it does not matter where a read ends.
#[derive(Clone, Copy, Default)]
pub(crate) enum Telnet {
    #[default]
    Text,
    AfterReturn,
    Command,
    Option,
    Subnegotiation,
    SubnegotiationCommand,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Typed {
    Nothing,
    Byte(u8),
    Erase,
    LineEnd,
    /// Ctrl-C, after which telnet shows nothing until it is answered. The person wants out.
    Interrupt,
}

impl Telnet {
    pub fn feed(&mut self, byte: u8) -> Typed {
        use Telnet::*;
        let (next, typed) = match (*self, byte) {
            (AfterReturn, b'\n' | 0) => (Text, Typed::Nothing),
            (Text | AfterReturn, IAC) => (Command, Typed::Nothing),
            (Text | AfterReturn, b'\r') => (AfterReturn, Typed::LineEnd),
            (Text, b'\n') => (Text, Typed::LineEnd),
            (Text | AfterReturn, 0x08 | 0x7f) => (Text, Typed::Erase),
            (Text | AfterReturn, _) => (Text, Typed::Byte(byte)),
            (Command, INTERRUPT) => (Text, Typed::Interrupt),
            (Command, WILL..=DONT) => (Option, Typed::Nothing),
            (Command, SUBNEGOTIATION) => (Subnegotiation, Typed::Nothing),
            (Command | Option, _) | (SubnegotiationCommand, SUBNEGOTIATION_END) => (Text, Typed::Nothing),
            (Subnegotiation, IAC) => (SubnegotiationCommand, Typed::Nothing),
            (Subnegotiation | SubnegotiationCommand, _) => (Subnegotiation, Typed::Nothing),
        };
        *self = next;
        typed
    }
}
