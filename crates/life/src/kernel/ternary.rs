//! Technology mapping: covers a program's gates with functions of three operands, each one instruction of AVX-512.
//!
//! A cut of an instruction is a set of earlier values from which it can be computed. Each instruction takes the cut with
//! the least area flow, which spreads the cost of a value over its readers.

use std::collections::BTreeMap;

use super::program::{Instruction, Operand, Program};
use super::synthesis::Operation;

/// The truth tables of the three operands. An expression in them is its own table.
pub(super) const OPERAND_TABLES: [u8; 3] = [0xf0, 0xcc, 0xaa];
/// For each instruction.
const MAX_CUTS: usize = 6;

type Cut = Vec<Operand>;

/// The same program in ternary operations, shifts and copies.
pub(super) fn map(program: &Program) -> Program {
    let instructions = &single_assignments(program);
    let mut readers = vec![0u16; instructions.len()];
    let all_operands = instructions.iter().flat_map(|instruction| union(&[], &instruction.operands));
    all_operands.filter_map(Operand::temporary).for_each(|read| readers[read] += 1);

    let (mut cuts, mut flows, mut mapped) = (Vec::<Vec<Cut>>::new(), Vec::<f32>::new(), Vec::new());
    for &instruction in instructions {
        let flow =
            |cut: &Cut| cut.iter().filter_map(|operand| operand.temporary()).map(|read| flows[read]).sum::<f32>();
        let is_bitwise = !matches!(instruction.operation, Operation::West | Operation::East | Operation::Copy);
        let operands = union(&[], &instruction.operands);
        let mut own = Vec::new();
        if is_bitwise {
            own = operands.iter().fold(vec![Cut::new()], |partial, &operand| {
                let alone = vec![operand];
                let ways = operand.temporary().into_iter().flat_map(|read| &cuts[read]).chain([&alone]);
                let all = ways.flat_map(|way| partial.iter().map(|cut| union(cut, way)));
                all.filter(|cut| cut.len() <= 3).collect()
            });
            own.sort_by(|a, b| flow(a).total_cmp(&flow(b)).then_with(|| a.cmp(b)));
            own.dedup();
            own.truncate(MAX_CUTS);
        }
        flows.push((1.0 + flow(own.first().unwrap_or(&operands))) / f32::from(readers[instruction.output].max(1)));
        mapped.push(own.first().map_or(instruction, |cut| {
            let operation = Operation::Ternary(table(instructions, Operand::Temporary(instruction.output), cut));
            Instruction::new(operation, cut, instruction.output)
        }));
        cuts.push(own);
    }
    Program::new(with_loads(mapped))
}

/// The instructions, with each source loaded into a temporary before it is first read. Loading it for each reader
/// would take longer than the logic.
fn with_loads(instructions: Vec<Instruction>) -> Vec<Instruction> {
    let (mut all, mut numbers, mut loaded) = (Vec::new(), Vec::new(), BTreeMap::new());
    for Instruction { operation, operands, .. } in instructions {
        let operands = operands.map(|operand| match (operand, operation) {
            (Operand::Temporary(_), _) | (_, Operation::Copy) => operand.renumbered(&numbers),
            (Operand::Source(words), _) => *loaded.entry(words).or_insert_with(|| {
                all.push(Instruction::new(Operation::Copy, &[operand], all.len()));
                Operand::Temporary(all.len() - 1)
            }),
        });
        numbers.push(all.len());
        all.push(Instruction { operation, operands, output: all.len() });
    }
    all
}

/// The instructions, each writing the temporary of its own number.
fn single_assignments(program: &Program) -> Vec<Instruction> {
    let mut writers = vec![0; program.temporaries];
    let renumber = |(at, &Instruction { operation, operands, output })| {
        let operands = operands.map(|operand| operand.renumbered(&writers));
        writers[output] = at;
        Instruction { operation, operands, output: at }
    };
    program.instructions.iter().enumerate().map(renumber).collect()
}

fn union(a: &[Operand], b: &[Operand]) -> Cut {
    let mut all = [a, b].concat();
    all.sort_unstable();
    all.dedup();
    all
}

/// The truth table of a value, as a function of one of its cuts.
fn table(instructions: &[Instruction], value: Operand, cut: &[Operand]) -> u8 {
    if let Some(at) = cut.iter().position(|&operand| operand == value) {
        return OPERAND_TABLES[at];
    }
    let Instruction { operation, operands, .. } = instructions[value.temporary().expect("a cut has every source")];
    operation.of_words(operands.map(|operand| table(instructions, operand, cut).into())) as u8
}

#[cfg(test)]
mod tests {
    use super::super::synthesis::synthesise;
    use super::*;
    use crate::truth_table::TruthTable;

    fn gates(program: &Program) -> usize {
        program.instructions.iter().filter(|instruction| !matches!(instruction.operation, Operation::Copy)).count()
    }

    #[test]
    fn a_mapped_program_has_fewer_gates_and_computes_the_same() {
        let mut rng = fastrand::Rng::with_seed(1);
        let (bits, source) = ([(); 512].map(|()| rng.bool()), [(); 5 * 66].map(|()| rng.u64(..)));
        for netlist in [TruthTable::LIFE, TruthTable::from_fn(|square| bits[square])].into_iter().flat_map(synthesise) {
            let (for_square, for_planes) = (Program::for_square(&netlist), Program::for_planes(&netlist, 1, 66));
            assert!(map(&for_square).instructions.len() < for_square.instructions.len());
            for program in [for_square, for_planes] {
                let (mapped, mut expected, mut found) = (map(&program), [0; 64], [0; 64]);
                program.interpret(&source, &mut expected);
                mapped.interpret(&source, &mut found);
                assert_eq!(found, expected);
                assert!(gates(&mapped) < gates(&program));
            }
        }
    }
}
