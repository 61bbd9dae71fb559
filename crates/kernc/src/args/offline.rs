//! `kernc offline`: the command line with which OpenCL-CTS calls an offline compiler.

use kernc_source::Language;

use super::parser::{Parser, utf8};

/// Reads the subcommand's own options, and leaves the words after `--` to be read as flags.
pub(super) fn read(parser: &mut Parser) -> Result<(), String> {
    let (mut source, mut output) = (None, None);
    while let Some(word) = parser.words.pop_front() {
        let (name, value) = match word.split_once('=') {
            Some((name, value)) => (name, value.to_owned()),
            None => (&*word, parser.words.pop_front().ok_or_else(|| format!("'{word}' needs a value"))?),
        };
        match name {
            "--source" => source = Some(value),
            "--output" => output = Some(value),
            "--cl-device-info" => describe_device(parser, &value)?,
            "--mode" if value == "spir-v" => {}
            "--mode" => return Err(format!("cannot use '--mode={value}': kernc supports spir-v")),
            _ => return Err(format!("'kernc offline' has no option '{name}'; build options follow '--'")),
        }
    }
    let (source, output) = source.zip(output).ok_or("'kernc offline' needs '--source' and '--output'")?;
    parser.language = Some(Language::OpenCl);
    parser.file(source);
    parser.invocation.output = Some(output.into());
    parser.words = std::mem::take(&mut parser.invocation.program_args)
        .into_iter()
        .map(utf8)
        .collect::<Result<_, _>>()?;
    Ok(())
}

/// Turns off what the device lacks. The file has `KEY=VALUE` lines, and names no feature but images.
fn describe_device(parser: &mut Parser, path: &str) -> Result<(), String> {
    let text = parser.read_options(path)?;
    let extensions = &mut parser.invocation.language_flags.common.extensions;
    for (key, value) in text.lines().filter_map(|line| line.split_once('=')) {
        match (key.trim(), value.trim().trim_matches('"')) {
            ("CL_DEVICE_ADDRESS_BITS", bits) if bits != "64" => {
                return Err(format!("the device has {bits}-bit addresses, and kernc supports 64"));
            }
            ("CL_DEVICE_IMAGE_SUPPORT", "0") => extensions.switch("__opencl_c_images", false),
            ("CL_DEVICE_EXTENSIONS", names) => {
                extensions.switch("cl_*", false);
                names.split_whitespace().for_each(|name| extensions.switch(name, true));
            }
            _ => {}
        }
    }
    Ok(())
}
