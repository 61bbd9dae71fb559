//! Writes each type, constant, builtin variable and imported function once, after what it refers to.

use kernc_intern::Symbol;
use kernc_ir::{Opaque, Scalar, Type};
use spirv::{BuiltIn, Capability, Decoration, FunctionControl, LinkageType, Op, StorageClass};

use super::Module;
use crate::declaration::{Data, Declaration, FunctionType, Shape};
use crate::encode::Id;

impl<'a> Module<'a> {
    pub(super) fn declare(&mut self, declaration: &'a Declaration) -> Result<Id, String> {
        Ok(match *declaration {
            Declaration::Type(data) => self.data(data),
            Declaration::FunctionType(ref ty) => self.function_type(ty),
            Declaration::Constant(ty, bits) => self.constant(ty, bits),
            Declaration::Undefined(ty) => self.once(Declaration::Undefined(ty), |module, id| {
                let ty = module.ty(ty);
                module.definitions.op(Op::Undef).id(ty).id(id);
            }),
            Declaration::BuiltIn(built_in, ty) => self.built_in(built_in, ty),
            Declaration::Function(name, ref ty) => self.function(name, ty)?,
            Declaration::Kernel(name) => {
                *self.kernels.get(&name).ok_or_else(|| format!("the enqueued kernel '{name}' is missing"))?
            }
            Declaration::Global(name, space) => self.global(name, space)?,
            Declaration::Library => self.once(Declaration::Library, |module, id| module.library = Some(id)),
            Declaration::Capability(capability) => {
                self.require(capability);
                Id(0)
            }
            Declaration::WrapDecorations => {
                self.has_wrap_decorations = true;
                Id(0)
            }
        })
    }

    /// The id of `declaration`, which `write` defines the first time.
    fn once(&mut self, declaration: Declaration, write: impl FnOnce(&mut Self, Id)) -> Id {
        if let Some(&id) = self.declared.get(&declaration) {
            return id;
        }
        let id = self.reserve(1);
        write(self, id);
        self.declared.insert(declaration, id);
        id
    }

    pub(super) fn ty(&mut self, ty: Type) -> Id {
        self.data(Data::of(ty))
    }

    fn shape(&mut self, shape: Shape) -> Id {
        if let Shape::Value(ty) = shape { self.ty(ty) } else { self.data(Data::Plain(shape)) }
    }

    pub(super) fn data(&mut self, data: Data) -> Id {
        self.once(Declaration::Type(data), |module, id| match data {
            Data::Pointer(class, to) => {
                if class == StorageClass::Generic {
                    module.require(Capability::GenericPointer);
                }
                let to = module.shape(to);
                module.definitions.op(Op::TypePointer).id(id).word(class as u32).id(to);
            }
            Data::Plain(Shape::Array(element, count)) => {
                let operands = [id, module.ty(element), module.constant(Type::I64, count)];
                module.definitions.op(Op::TypeArray).ids(&operands);
            }
            Data::Plain(Shape::Struct(element, count)) => {
                let array = module.shape(Shape::Array(element, count));
                module.definitions.op(Op::TypeStruct).id(id).id(array);
            }
            Data::Plain(Shape::Sampled(image)) => {
                let image = module.ty(image);
                module.definitions.op(Op::TypeSampledImage).id(id).id(image);
            }
            Data::Plain(Shape::Value(ty)) if ty.is_vector() => {
                if ty.lanes > 4 {
                    module.require(Capability::Vector16);
                }
                let element = module.ty(ty.element());
                module.definitions.op(Op::TypeVector).id(id).id(element).word(ty.lanes.into());
            }
            Data::Plain(Shape::Value(ty)) => module.scalar_type(id, ty),
        })
    }

    fn scalar_type(&mut self, id: Id, ty: Type) {
        match ty.scalar {
            Scalar::I8 => self.require(Capability::Int8),
            Scalar::I16 => self.require(Capability::Int16),
            Scalar::I64 => self.require(Capability::Int64),
            Scalar::F16 => self.require(Capability::Float16Buffer),
            Scalar::F64 => self.require(Capability::Float64),
            Scalar::Opaque(opaque) => return self.opaque_type(id, opaque),
            _ => {}
        }
        match ty.scalar {
            Scalar::Void => self.definitions.op(Op::TypeVoid).id(id),
            Scalar::Bool => self.definitions.op(Op::TypeBool).id(id),
            _ if ty.is_float() => self.definitions.op(Op::TypeFloat).id(id).word(ty.bits()),
            _ => self.definitions.op(Op::TypeInt).id(id).word(ty.bits()).word(0),
        };
    }

    fn function_type(&mut self, ty: &FunctionType) -> Id {
        self.once(Declaration::FunctionType(ty.clone()), |module, id| {
            let result = module.ty(ty.result);
            let params: Vec<Id> = ty.params.iter().map(|&param| module.data(param)).collect();
            module.definitions.op(Op::TypeFunction).id(id).id(result).ids(&params);
        })
    }

    pub(super) fn constant(&mut self, ty: Type, bits: u64) -> Id {
        self.once(Declaration::Constant(ty, bits), |module, id| {
            let type_id = module.ty(ty);
            if ty == Type::opaque(Opaque::Sampler) {
                module.sampler(type_id, id, bits as u32);
            } else if ty.is_vector() && bits != 0 {
                let lanes = vec![module.constant(ty.element(), bits); ty.lanes.into()];
                module.definitions.op(Op::ConstantComposite).id(type_id).id(id).ids(&lanes);
            } else if !ty.is_vector() && (ty.is_int() || ty.is_float()) {
                module.definitions.op(Op::Constant).id(type_id).id(id).number(bits, ty.bits());
            } else {
                let op = match (ty, bits) {
                    (Type::BOOL, 0) => Op::ConstantFalse,
                    (Type::BOOL, _) => Op::ConstantTrue,
                    _ => Op::ConstantNull,
                };
                module.definitions.op(op).id(type_id).id(id);
            }
        })
    }

    fn built_in(&mut self, built_in: BuiltIn, ty: Type) -> Id {
        self.once(Declaration::BuiltIn(built_in, ty), |module, id| {
            let pointer = module.data(Data::Pointer(StorageClass::Input, Shape::Value(ty)));
            module.definitions.op(Op::Variable).id(pointer).id(id).word(StorageClass::Input as u32);
            module.decorate(id, Decoration::BuiltIn).word(built_in as u32);
            module.decorate(id, Decoration::Constant);
            // Drivers built on the LLVM translator know the variable by this name.
            module.link(id, format!("__spirv_BuiltIn{built_in:?}").as_bytes(), LinkageType::Import);
            module.built_ins.push(id);
        })
    }

    fn function(&mut self, name: Symbol, ty: &'a FunctionType) -> Result<Id, String> {
        if let Some(&(id, known)) = self.functions.get(&name) {
            return if known == ty {
                Ok(id)
            } else {
                Err(format!("'{name}' is called with conflicting types"))
            };
        }
        let (id, result, type_id) = (self.reserve(1), self.ty(ty.result), self.function_type(ty));
        self.imports.op(Op::Function).id(result).id(id).word(FunctionControl::NONE.bits()).id(type_id);
        for &param in &ty.params {
            let operands = [self.data(param), self.reserve(1)];
            self.imports.op(Op::FunctionParameter).ids(&operands);
        }
        self.imports.op(Op::FunctionEnd);
        self.link(id, name.as_bytes(), LinkageType::Import);
        self.functions.insert(name, (id, ty));
        Ok(id)
    }
}
