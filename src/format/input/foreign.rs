//! Files that people send by mistake, known by their first bytes.

use memchr::memmem;

use crate::error::{Cause, Result};
use crate::format::shared::document::invalid;

const ZIP: &str = "a ZIP archive. Unpack it. If it is a workbook, save its sheet as CSV, and if it \
                   is an .npz file, save one array with `numpy.save`.";
const WORKBOOK: &str = "a workbook. Save its sheet as CSV.";
const ARCHIVE: &str = "an archive, but not gzip. Unpack it.";
const IMAGE: &str = "an image, but not PBM. Send the pattern as text, or convert it to PBM.";

/// The first bytes of each kind of file, and the words that follow "This is" in its error.
const SIGNATURES: [(&[u8], &str); 9] = [
    (b"PK\x03\x04", ZIP),
    (b"\xd0\xcf\x11\xe0", WORKBOOK),
    (b"7z\xbc\xaf", ARCHIVE),
    (b"\xfd7zXZ", ARCHIVE),
    (b"\x28\xb5\x2f\xfd", ARCHIVE),
    (b"BZh91AY&SY", ARCHIVE),
    (b"\x89PNG", IMAGE),
    (b"\xff\xd8\xff", IMAGE),
    (b"GIF89a", IMAGE),
];

/// Refuses a file that is known to hold no pattern, and says what to send instead.
pub fn refuse(file: &[u8]) -> Result<()> {
    const HEAD: usize = 200;
    if let Some((_, kind)) = SIGNATURES.iter().find(|(signature, _)| file.starts_with(signature)) {
        return Err(invalid(format!("This is {kind}")).on_line(1));
    }
    let head = || file[..file.len().min(HEAD)].to_ascii_lowercase();
    if file.starts_with(b"--")
        && memmem::find(&head(), b"\ncontent-disposition: form-data").is_some()
    {
        return Err(invalid("This is a multipart form.").on_line(1).caused_by(Cause::InAForm));
    }
    Ok(())
}
