//! Completion and signature help, in code that is as broken as it is while one types.

use serde_json::{Value, json};

use crate::client::Client;

/// Types `typed` in the place of a comment, asks at its end or its `$`, and takes it back.
#[track_caller]
fn ask_after(client: &mut Client, name: &str, hole: &str, typed: &str, method: &str) -> Value {
    let place = format!("{hole}{typed}{}", if typed.contains('$') { "" } else { "$" });
    client.edit(name, hole, &place.replace('$', ""));
    let reply = client.ask(method, name, &place, json!({})).unwrap();
    client.edit(name, &place.replace('$', ""), hole);
    reply
}

/// Each case has the place, what is typed there, and the first labels. A `.` after them ends the list.
#[track_caller]
fn assert_completions(client: &mut Client, name: &str, cases: &[(&str, &str, &str)]) {
    for (hole, typed, expected) in cases {
        let reply = ask_after(client, name, hole, typed, "completion");
        let labels = reply["items"].as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap());
        let labels = labels.chain(["."]).collect::<Vec<_>>().join(" ") + " ";
        assert!(labels.starts_with(&format!("{expected} ")), "{typed}: {labels}");
    }
}

const CUDA: &str = "#include <vector>
#define CHECK(call, message) ((call) ? 1 : 0)
namespace ns { int first; enum class Mode { Fast, Slow }; }
struct Base { int inherited; };
class Item : public Base { int hidden; public: Item(int a, float b = 0); int shown; void method(int a) { /*method*/
} };
struct Plain { int alpha, beta; };
template <class T> struct Box { T item; Plain plain; };
template <class T> void unused(Box<T> box, std::vector<T> all) { /*unused*/
}
template <class T> void used(T it) { /*used*/
}
__global__ void k(int *data, int size) { /*kernel*/
  data[0] = size;
}
/*top*/
int main() {
  std::vector<Item> items; Item *item = nullptr;
  used(Plain{});
  { int item_gone; }
  /*main*/
  int item_later = 0;
}
";

#[test]
fn completion_offers_what_the_place_allows() {
    let mut client = Client::new(&[("a.cu", CUDA)]);
    let cases = [
        ("/*main*/", "ite", "item items"),
        ("/*main*/", "item->", "inherited method shown ."),
        ("/*main*/", "if (CHECK(items[0].s", "shown ."),
        ("/*main*/", "for (auto &each : items) each.in$x = 1;", "inherited ."),
        ("/*main*/", "auto f = [&](Plain p) { return p.$ };", "alpha beta ."),
        ("/*main*/", "Plain p = { .b$ };", "beta ."),
        ("/*main*/", "items.push", "push_back ."),
        ("/*main*/", "std::vec", "vector"),
        ("/*main*/", "int x = ns::", "Mode first ."),
        ("/*main*/", "ns::Mode::", "Fast Slow ."),
        ("/*main*/", "CHE", "CHECK"),
        ("/*main*/", "retu", "return"),
        ("/*main*/", "k<<<1, item->sh", "shown ."),
        ("/*main*/", "// ite", "."),
        ("/*main*/", "int items$;", "."),
        ("/*method*/", "hid", "hidden"),
        ("/*method*/", "this->", "hidden inherited method shown ."),
        ("/*unused*/", "box.", "item plain ."),
        ("/*unused*/", "box.plain.", "alpha beta ."),
        ("/*unused*/", "all.resi", "resize"),
        ("/*used*/", "it.", "alpha beta ."),
        ("/*kernel*/", "int i = threadIdx.", "x y z ."),
        ("/*kernel*/", "__syncthr", "__syncthreads"),
        ("/*top*/", "Pla", "Plain"),
        ("/*top*/", "void Item::me", "method ."),
        ("/*top*/", "\n#ifd", "ifdef"),
    ];
    assert_completions(&mut client, "a.cu", &cases);

    let mut client = Client::new(&[("a.cl", "kernel void k(global float2 *p) {\n  /*here*/\n}\n")]);
    let cases = [
        ("/*here*/", "p[0].", "even hi lo odd s0 s1 x xy y ."),
        ("/*here*/", "int i = get_global_i", "get_global_id"),
        ("/*here*/", "convert_uchar4_sat_rt", "convert_uchar4_sat_rte"),
        ("/*here*/", "image2d_", "image2d_array_depth_t"),
        ("/*here*/", "CLK_LOCAL", "CLK_LOCAL_MEM_FENCE"),
    ];
    assert_completions(&mut client, "a.cl", &cases);
}

#[test]
fn signature_help_marks_the_parameter() {
    let mut client = Client::new(&[("a.cu", CUDA), ("a.cl", "kernel void k() { /*main*/\n}\n")]);
    client.open("a.cl");
    for (name, typed, expected) in [
        ("a.cu", "item->method(", "void method([int a])"),
        ("a.cu", "Item made(1 + (2), ", "Item(int a, [float b = 0])"),
        ("a.cu", "new Item($)", "Item([int a], float b = 0)"),
        (
            "a.cu",
            "k<<<1, ",
            "<<<dim3 gridDim, [dim3 blockDim], size_t sharedBytes = 0, cudaStream_t stream = 0>>>",
        ),
        ("a.cu", "k<<<1, 2>>>(nullptr, (1 + ", "__global__ void k(int *data, [int size])"),
        ("a.cu", "CHECK(used<int>(", "template <typename T> void used([T it])"),
        ("a.cu", "CHECK(used(1), ", "CHECK(call, [message])"),
        ("a.cl", "get_global_id(", "unsigned long get_global_id([unsigned int])"),
    ] {
        let help = ask_after(&mut client, name, "/*main*/", typed, "signatureHelp");
        let number = |value: &Value| value.as_u64().unwrap_or_else(|| panic!("{typed}: {help}")) as usize;
        let signature = &help["signatures"][number(&help["activeSignature"])];
        let range = &signature["parameters"][number(&help["activeParameter"])]["label"];
        let mut label = signature["label"].as_str().unwrap().to_owned();
        label.insert(number(&range[1]), ']');
        label.insert(number(&range[0]), '[');
        assert_eq!(label, expected);
    }
}
