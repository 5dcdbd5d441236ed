//! The cells of xlsx, xlsb, xls and ods files, written out as they would be in CSV.
//!
//! Wherever it can be, a sheet is read cell by cell: one stray cell in a far corner would make its whole range
//! enormous.

mod builder;
mod ods;
mod value;

use std::io::{self, BufReader, Cursor, Read};

use calamine::{Data, Reader, SheetType, SheetVisible, Sheets, Xls, XlsError, XlsOptions, Xlsb, Xlsx};

use self::builder::{WorkbookBuilder, damaged, too_large};
use super::diagnostic::Diagnostic;
use super::row::Worksheet;

/// An xls file can only be read as whole ranges. These are their cells together, the empty ones included.
const MAX_XLS_CELLS: usize = 2_000_000;

pub(super) fn worksheets(bytes: &[u8], limit: Option<usize>) -> Result<Vec<Worksheet>, Diagnostic> {
    let unknown = || {
        Diagnostic::overall(
            "the file is damaged, has a password, or is not xlsx, xls or ods: save it again as xlsx or CSV",
        )
    };
    let (file, mut book) = (Cursor::new(bytes), WorkbookBuilder::new(bytes.len(), limit));
    let excel = if bytes.starts_with(b"PK") {
        let mut archive = zip::ZipArchive::new(file.clone()).map_err(|_| unknown())?;
        if archive.decompressed_size().is_some_and(|size| size > book.budget as u128)
            || limit.is_some_and(|limit| unpacks_to_more(&mut archive, limit))
        {
            return Err(too_large());
        }
        if let Ok(content) = archive.by_name("content.xml") {
            let limit = book.budget as u64;
            ods::read(BufReader::new(content.take(limit)), &mut book)
                .map_err(|problem| if book.sheets.is_empty() { unknown() } else { problem })?;
            return Ok(book.sheets);
        }
        let xlsb = |_| Xlsb::new(file.clone()).map(Sheets::Xlsb);
        Xlsx::new(file.clone()).map(Sheets::Xlsx).or_else(xlsb).map_err(|_| unknown())?
    } else {
        let mut options = XlsOptions::default();
        options.max_cells = MAX_XLS_CELLS.min(book.budget / size_of::<Data>());
        match Xls::new_with_options(file, options) {
            Ok(xls) => Sheets::Xls(xls),
            Err(XlsError::CellLimitExceeded { .. }) => return Err(too_large()),
            Err(_) => return Err(unknown()),
        }
    };
    read_excel(excel, &mut book)?;
    Ok(book.sheets)
}

/// The sizes that an archive states need not be true.
fn unpacks_to_more(archive: &mut zip::ZipArchive<Cursor<&[u8]>>, limit: usize) -> bool {
    let mut left = limit as u64 + 1;
    for index in 0..archive.len() {
        let Ok(file) = archive.by_index(index) else { continue };
        let mut file = file.take(left);
        // Damage is for the reader to report.
        _ = io::copy(&mut file, &mut io::sink());
        left = file.limit();
    }
    left == 0
}

fn read_excel(mut excel: Sheets<Cursor<&[u8]>>, book: &mut WorkbookBuilder) -> Result<(), Diagnostic> {
    for sheet in excel.sheets_metadata().to_vec().into_iter().filter(|sheet| sheet.typ == SheetType::WorkSheet) {
        book.start_sheet(&sheet.name, sheet.visible != SheetVisible::Visible)?;
        let mut put = |(row, column): (u32, u32), value: &Data| book.put(row, column as usize, &value::text(value));
        let merged = match &mut excel {
            Sheets::Xlsx(xlsx) => {
                let mut cells = xlsx.worksheet_cells_reader(&sheet.name).map_err(damaged)?;
                while let Some(cell) = cells.next_cell_with_formula().map_err(damaged)? {
                    match (cell.value.into(), cell.formula) {
                        // A formula that was never worked out is not an empty cell.
                        (Data::Empty, Some(formula)) => put(cell.pos, &Data::String(format!("={formula}")))?,
                        (value, _) => put(cell.pos, &value)?,
                    }
                }
                drop(cells);
                xlsx.merge_cells_by_sheet_name(&sheet.name).map_err(damaged)?
            }
            Sheets::Xlsb(xlsb) => {
                let mut cells = xlsb.worksheet_cells_reader(&sheet.name).map_err(damaged)?;
                while let Some(cell) = cells.next_cell().map_err(damaged)? {
                    put(cell.get_position(), &cell.get_value().clone().into())?;
                }
                drop(cells);
                xlsb.merge_cells_by_sheet_name(&sheet.name).map_err(damaged)?
            }
            Sheets::Xls(xls) => {
                let range = xls.worksheet_range(&sheet.name).map_err(damaged)?;
                let (top, left) = range.start().unwrap_or_default();
                range
                    .used_cells()
                    .try_for_each(|(row, column, value)| put((top + row as u32, left + column as u32), value))?;
                xls.merge_cells_by_sheet_name(&sheet.name).map_err(damaged)?
            }
            _ => Vec::new(),
        };
        merged.iter().try_for_each(|area| book.merge_down(area.start.1 as usize, area.start.0..=area.end.0))?;
    }
    Ok(())
}
