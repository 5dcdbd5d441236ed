//! A program as AVX2 or AVX-512 machine code, which keeps its temporaries in registers.
//!
//! That is faster than going through the list of instructions. Where the system refuses executable memory,
//! the list is used after all.

use std::mem::MaybeUninit;

use memmap2::{Mmap, MmapMut};

use super::program::{Instruction, Operand, Program};
use super::register::Vector;
use super::synthesis::Operation;
use super::ternary::{self, OPERAND_TABLES};

/// For values on their way. The temporaries have the other registers.
const SPARE: u8 = 0;
const SECOND_SPARE: u8 = 1;
/// Those that get no register are spilt to memory.
const MAX_TEMPORARIES: usize = 112;

// The numbers of the registers that hold the code's first three arguments: rdi, rsi and rdx.
const SOURCE: u8 = 7;
const TARGET: u8 = 6;
const SPILLS: u8 = 2;

/// The numbers of an instruction's opcode map and of its prefix, and its own byte.
type Opcode = [u8; 3];

// vmovdqu in both directions, vpand, vpandn, vpor, vpxor, vpaddq, vpcmpeqd, vpternlogq, and shifts by a constant.
const LOAD: Opcode = [1, 2, 0x6f];
const STORE: Opcode = [1, 2, 0x7f];
const AND: Opcode = [1, 1, 0xdb];
const AND_NOT: Opcode = [1, 1, 0xdf];
const OR: Opcode = [1, 1, 0xeb];
const XOR: Opcode = [1, 1, 0xef];
const ADD: Opcode = [1, 1, 0xd4];
const EQUAL: Opcode = [1, 1, 0x76];
const TERNARY: Opcode = [3, 1, 0x25];
const SHIFT: Opcode = [1, 1, 0x73];
/// In the place of the first register, it makes [`SHIFT`] vpsrlq.
const RIGHT: u8 = 2;

#[derive(Clone, Copy)]
pub(super) enum InstructionSet {
    Avx2,
    Avx512,
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Register(u8),
    Memory { base: u8, offset: usize },
}

impl InstructionSet {
    /// The one whose registers have so many words.
    #[inline(always)]
    pub fn with_lanes(lanes: usize) -> Option<Self> {
        [Self::Avx2, Self::Avx512].into_iter().find(|set| set.lanes() == lanes)
    }

    #[inline(always)]
    fn lanes(self) -> usize {
        4 << self as usize
    }

    fn register_bytes(self) -> usize {
        self.lanes() * size_of::<u64>()
    }

    fn place(self, operand: Operand) -> Place {
        let (first, registers) = (usize::from(SECOND_SPARE) + 1, 16 << self as usize);
        match operand {
            Operand::Source(words) => Place::Memory { base: SOURCE, offset: words * size_of::<u64>() },
            Operand::Temporary(number) => match (first + number).checked_sub(registers) {
                None => Place::Register((first + number) as u8),
                Some(spill) => Place::Memory { base: SPILLS, offset: spill * self.register_bytes() },
            },
        }
    }
}

/// Writes the bytes of x86-64 instructions.
struct Encoder {
    set: InstructionSet,
    code: Vec<u8>,
}

impl Encoder {
    /// `opcode register, first, last`, in the VEX encoding of 256 bits or the EVEX encoding of 512.
    fn emit(&mut self, [map, prefix, opcode]: Opcode, register: u8, first: u8, last: Place) {
        let (mode, number) = match last {
            Place::Register(number) => (0b11, number),
            Place::Memory { base, .. } => (0b10, base),
        };
        let inverted = |register: u8, bit: u8| !register >> bit & 1;
        let second_byte = inverted(register, 3) << 7 | inverted(number, 4) << 6 | inverted(number, 3) << 5 | map;
        let third_byte = (!first & 15) << 3 | 0b100 | prefix;
        match self.set {
            InstructionSet::Avx2 => self.code.extend([0xc4, second_byte, third_byte]),
            InstructionSet::Avx512 => self.code.extend([
                0x62,
                second_byte | inverted(register, 4) << 4,
                third_byte | 0x80,
                0x40 | inverted(first, 4) << 3,
            ]),
        }
        self.code.extend([opcode, mode << 6 | (register & 7) << 3 | number & 7]);
        if let Place::Memory { offset, .. } = last {
            self.code.extend((offset as u32).to_le_bytes());
        }
    }

    /// The register that holds what is at `place`, which is `spare` if it has to be loaded.
    fn in_register(&mut self, place: Place, spare: u8) -> u8 {
        if let Place::Register(number) = place {
            return number;
        }
        self.emit(LOAD, spare, 0, place);
        spare
    }

    fn instruction(&mut self, operation: Operation, mut operands: [Place; 3], output: Place) {
        let mut result = if let Place::Register(number) = output { number } else { SPARE };
        let mut tables = OPERAND_TABLES.map(u64::from);
        // A ternary instruction overwrites its first operand.
        if let (Operation::Ternary(_), Some(at)) = (operation, operands.iter().position(|&place| place == output)) {
            operands.swap(0, at);
            tables.swap(0, at);
        }
        let [a, b, c] = operands;
        let a =
            self.in_register(a, if let Operation::Copy | Operation::Ternary(_) = operation { result } else { SPARE });
        match operation {
            Operation::And => self.emit(AND, result, a, b),
            Operation::Or => self.emit(OR, result, a, b),
            Operation::Xor | Operation::Zero => self.emit(XOR, result, a, b),
            Operation::AndNot => self.emit(AND_NOT, result, a, b),
            Operation::One => self.emit(EQUAL, result, a, b),
            Operation::West => self.emit(ADD, result, a, b),
            Operation::East => {
                self.emit(SHIFT, RIGHT, result, Place::Register(a));
                self.code.push(1);
            }
            Operation::Select => {
                self.emit(AND, SECOND_SPARE, a, b);
                self.emit(AND_NOT, SPARE, a, c);
                self.emit(OR, result, SPARE, Place::Register(SECOND_SPARE));
            }
            Operation::Ternary(_) => {
                if a != result {
                    self.emit(LOAD, result, 0, Place::Register(a));
                }
                let b = self.in_register(b, SECOND_SPARE);
                self.emit(TERNARY, result, b, c);
                self.code.push(operation.of_words(tables) as u8);
            }
            Operation::Copy => result = a,
        }
        if output != Place::Register(result) {
            self.emit(STORE, result, 0, output);
        }
    }
}

pub(super) struct MachineCode {
    memory: Mmap,
    set: InstructionSet,
    /// By how many words the source must be longer than the target.
    reach: usize,
}

impl MachineCode {
    /// `None` if this processor or system cannot run it.
    pub fn new(program: &Program, set: InstructionSet) -> Option<Self> {
        let program = match set {
            InstructionSet::Avx2 if is_x86_feature_detected!("avx2") => program,
            InstructionSet::Avx512 if is_x86_feature_detected!("avx512f") => &ternary::map(program),
            _ => return None,
        };
        if program.temporaries > MAX_TEMPORARIES {
            return None;
        }
        // The code is one loop, which takes rdi through the source and rsi through the target, and counts down in ecx.
        let (mut encoder, (last, others)) = (Encoder { set, code: Vec::new() }, program.instructions.split_last()?);
        let place = |operand| set.place(operand);
        for &Instruction { operation, operands, output } in others {
            encoder.instruction(operation, operands.map(place), place(Operand::Temporary(output)));
        }
        encoder.instruction(last.operation, last.operands.map(place), Place::Memory { base: TARGET, offset: 0 });
        let mut code = encoder.code;
        code.extend([0x48, 0x83, 0xc7, set.register_bytes() as u8]); // add rdi
        code.extend([0x48, 0x83, 0xc6, set.register_bytes() as u8]); // add rsi
        code.extend([0xff, 0xc9, 0x0f, 0x85]); // dec ecx; jnz
        code.extend((-(code.len() as i32 + 4)).to_le_bytes());
        code.extend([0xc5, 0xf8, 0x77, 0xc3]); // vzeroupper; ret

        let mut memory = MmapMut::map_anon(code.len()).ok()?;
        memory.copy_from_slice(&code);
        let operands = program.instructions.iter().flat_map(|instruction| instruction.operands);
        let reach = operands.map(|operand| if let Operand::Source(words) = operand { words } else { 0 }).max()?;
        Some(Self { memory: memory.make_exec().ok()?, set, reach })
    }

    /// Fills the whole registers of `target`, of which there is at least one.
    #[inline(always)]
    pub fn run(&self, source: &[u64], target: &mut [u64]) {
        let registers = target.len() / self.set.lanes();
        assert!(registers > 0 && source.len() >= target.len() + self.reach);
        let mut spills = MaybeUninit::<[Vector; MAX_TEMPORARIES]>::uninit();
        // SAFETY: the memory holds the function that `new` wrote, in instructions that this processor has. It keeps to
        // this calling convention, stays within the lengths just checked, and writes each spill before it reads it.
        unsafe {
            let function: extern "sysv64" fn(*const u64, *mut u64, *mut u64, usize) =
                std::mem::transmute(self.memory.as_ptr());
            function(source.as_ptr(), target.as_mut_ptr(), spills.as_mut_ptr().cast(), registers);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::synthesis::synthesise;
    use super::*;
    use crate::truth_table::TruthTable;

    /// The engines' tests would not notice if the interpreter had to stand in.
    #[test]
    fn machine_code_is_made_and_computes_the_truth_table() {
        let mut rng = fastrand::Rng::with_seed(1);
        let source = [(); 66].map(|()| rng.u64(..));
        let mut tables = vec![TruthTable::NEVER, TruthTable::ALWAYS, TruthTable::LIFE];
        let cells = (0..9).map(|cell| TruthTable::from_fn(|square| square >> cell & 1 == 1));
        tables.extend(cells.flat_map(|cell| [cell, !cell]));
        for one_in in [2, 2, 2, 3, 8, 64] {
            let bits = [(); 512].map(|()| rng.u8(..one_in) == 0);
            tables.push(TruthTable::from_fn(|square| bits[square]));
        }
        let sets = [
            (InstructionSet::Avx2, is_x86_feature_detected!("avx2")),
            (InstructionSet::Avx512, is_x86_feature_detected!("avx512f")),
        ];
        let mut most_temporaries = 0;
        for table in tables {
            let bit = |row: u64, x: usize| (u128::from(row) << 1 >> x & 1) as usize;
            let square = |x, y| (0..9).fold(0, |square, at| 2 * square + bit(source[y + at / 3], x + at % 3));
            let expected: [u64; 64] =
                std::array::from_fn(|y| (0..64).map(|x| u64::from(table.get(square(x, y))) << x).sum());
            for netlist in synthesise(table) {
                let (program, for_planes) = (Program::for_square(&netlist), Program::for_planes(&netlist, 1, 66));
                most_temporaries = most_temporaries.max(ternary::map(&program).temporaries.min(program.temporaries));
                for (set, is_available) in sets {
                    let (code, mut found) = (MachineCode::new(&program, set), [0; 64]);
                    assert_eq!(code.is_some(), is_available, "{table:?}");
                    assert_eq!(MachineCode::new(&for_planes, set).is_some(), is_available, "{table:?}");
                    match code {
                        Some(code) => code.run(&source, &mut found),
                        None => program.interpret(&source, &mut found),
                    }
                    assert_eq!(found, expected, "{table:?}, {} lanes", set.lanes());
                }
            }
        }
        assert!(most_temporaries > 32, "nothing was spilt");
    }
}
