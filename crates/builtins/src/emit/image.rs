//! Reading, writing and measuring images.

use kernc_ir::{BinaryOp, Extent, ImageShape, Op, Opaque, Scalar, Type, Value};

use super::Call;

/// The values of `CLK_R` and `CLK_SNORM_INT8`, which SPIR-V counts from zero.
const FIRST_ORDER: i128 = 0x10b0;
const FIRST_DATA_TYPE: i128 = 0x10d0;

fn shape(call: &Call) -> ImageShape {
    match call.ty(call.args[0]).scalar {
        Scalar::Opaque(Opaque::Image(shape, _)) => shape,
        _ => unreachable!("the first argument is an image"),
    }
}

pub(crate) fn read(call: &mut Call) -> Option<Value> {
    if call.args.len() == 2 {
        return call.finish_with("ImageRead", call.args);
    }
    // Sampling gives four channels even where the image has only a depth.
    let ty = call.result();
    let texel = call.instruction("ImageSampleExplicitLod", call.args, Type { lanes: 4, ..ty });
    Some(if ty.is_vector() { texel } else { call.lane(texel, 0) })
}

pub(crate) fn write(call: &mut Call) -> Option<Value> {
    call.finish_with("ImageWrite", call.args)
}

pub(crate) fn size(call: &mut Call) -> Option<Value> {
    let ([image], shape, result) = (call.args(), shape(call), call.result());
    let (ty, zero) = (Type { lanes: shape.coordinates(), ..Type::I32 }, call.int(Type::I32, 0));
    let sizes = match shape.extent {
        Extent::Buffer => call.instruction("ImageQuerySize", &[image], ty),
        _ => call.instruction("ImageQuerySizeLod", &[image, zero], ty),
    };
    let axis = match call.stem() {
        "get_image_width" => 0,
        "get_image_height" => 1,
        "get_image_depth" => 2,
        "get_image_array_size" => ty.lanes - 1,
        _ => {
            let lanes = (0..result.lanes).map(|axis| if axis < 3 { call.lane(sizes, axis) } else { zero });
            let lanes: Vec<Value> = lanes.collect();
            return Some(call.push(Op::Compose, &lanes, result));
        }
    };
    let size = call.lane(sizes, axis);
    Some(call.resize(size, result, false))
}

pub(crate) fn channel(call: &mut Call) -> Option<Value> {
    let (name, first) = match call.stem() {
        "get_image_channel_order" => ("ImageQueryOrder", FIRST_ORDER),
        _ => ("ImageQueryFormat", FIRST_DATA_TYPE),
    };
    let code = call.instruction(name, call.args, Type::I32);
    Some(call.binary_with(BinaryOp::Add, code, first))
}
