//! A real editor, set up as the manual says.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const SOURCE: &str = "struct Point { float x, y; };
__device__ float norm(Point p) { return p.x * p.x + p.y * p.y; }
__global__ void k(Point *p, float *out) {
  *out = norm(*p) + missing;
}
";

/// Uses the editor's own commands, and prints what they leave in its buffers and windows.
const SCRIPT: &str = r#"
local function await(test) assert(vim.wait(120000, test, 5)) end
local function say(text) io.stdout:write(text, "\n") end
vim.cmd.edit("a b.cu")
await(function() return #vim.diagnostic.get(0) > 0 end)
local first = vim.diagnostic.get(0)[1]
say(first.lnum + 1 .. ":" .. first.col + 1 .. " " .. first.message)
vim.cmd("%s/missing/p->x/")
await(function() return #vim.diagnostic.get(0) == 0 end)

vim.api.nvim_win_set_cursor(0, { 4, 10 })
vim.lsp.buf.definition()
await(function() return vim.fn.line(".") ~= 4 end)
say("definition " .. vim.fn.line(".") .. ":" .. vim.fn.col("."))

vim.lsp.buf.hover()
await(function() return vim.b.lsp_floating_preview ~= nil end)
say(table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview), 0, -1, false), "\n"))

vim.api.nvim_buf_set_lines(0, 4, 4, false, { "  p-> " })
vim.api.nvim_win_set_cursor(0, { 5, 5 })
local client = vim.lsp.get_clients()[1]
local reply = client:request_sync("textDocument/completion", vim.lsp.util.make_position_params(0, client.offset_encoding), 120000)
say("completion " .. table.concat(vim.tbl_map(function(item) return item.label end, reply.result.items), " "))
"#;

#[test]
fn neovim_gets_diagnostics_a_definition_a_hover_and_a_completion() {
    let neovim = std::env::var_os("NVIM_BIN").unwrap_or("nvim".into());
    if Command::new(&neovim).arg("--version").output().is_err() {
        assert!(std::env::var_os("CI").is_none(), "Neovim is missing");
        return eprintln!("skipped: Neovim is missing");
    }
    let manual =
        std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/editors.md")).unwrap();
    let setup = manual.split("```lua\n").nth(1).unwrap().split("```").next().unwrap();
    let dir = tempfile::tempdir().unwrap();
    for (name, text) in [("init.lua", setup), ("script.lua", SCRIPT), ("a b.cu", SOURCE)] {
        std::fs::write(dir.path().join(name), text).unwrap();
    }
    let own = PathBuf::from(env!("CARGO_BIN_EXE_kernc")).with_file_name("");
    let path = std::env::join_paths(
        [own].into_iter().chain(std::env::split_paths(&std::env::var_os("PATH").unwrap())),
    );
    let mut command = Command::new(neovim);
    command
        .args(["--headless", "-n", "-i", "NONE", "-u", "init.lua", "-l", "script.lua"])
        .current_dir(&dir)
        .env("PATH", path.unwrap());
    command.envs(["CONFIG", "DATA", "STATE", "CACHE"].map(|kind| (format!("XDG_{kind}_HOME"), dir.path())));
    let output = command.stdin(Stdio::null()).output().unwrap();
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success(), "{stdout}{stderr}");
    for expected in [
        "4:21 use of undeclared identifier 'missing'",
        "definition 2:18\n",
        "__device__ float norm(Point p)",
        "_Z4norm5Point",
        "completion x y\n",
    ] {
        assert!(stdout.contains(expected), "{expected}:\n{stdout}{stderr}");
    }
}
