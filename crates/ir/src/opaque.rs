//! OpenCL's types whose values only a driver can look into.

use std::fmt::{self, Display};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Opaque {
    /// Of an asynchronous copy.
    Event,
    /// A constant one has the bits of OpenCL C's `CLK_*` sampler macros.
    Sampler,
    Image(ImageShape, AccessMode),
    Pipe(AccessMode),
    /// Some packets of a pipe.
    Reservation,
    Queue,
    /// Of a command that a kernel enqueues.
    DeviceEvent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AccessMode {
    ReadOnly,
    WriteOnly,
    ReadWrite,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageShape {
    pub extent: Extent,
    pub is_array: bool,
    pub is_depth: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Extent {
    Line,
    /// A line that lives in a buffer object.
    Buffer,
    Plane,
    Volume,
}

impl AccessMode {
    pub const ALL: [Self; 3] = [Self::ReadOnly, Self::WriteOnly, Self::ReadWrite];

    pub fn name(self) -> &'static str {
        match self {
            Self::ReadOnly => "read_only",
            Self::WriteOnly => "write_only",
            Self::ReadWrite => "read_write",
        }
    }
}

impl ImageShape {
    /// Each shape, with the name of its OpenCL C type without the `_t`.
    pub const ALL: [(&str, Self); 8] = [
        ("image1d", Self::new(Extent::Line, false, false)),
        ("image1d_array", Self::new(Extent::Line, true, false)),
        ("image1d_buffer", Self::new(Extent::Buffer, false, false)),
        ("image2d", Self::new(Extent::Plane, false, false)),
        ("image2d_array", Self::new(Extent::Plane, true, false)),
        ("image2d_depth", Self::new(Extent::Plane, false, true)),
        ("image2d_array_depth", Self::new(Extent::Plane, true, true)),
        ("image3d", Self::new(Extent::Volume, false, false)),
    ];

    const fn new(extent: Extent, is_array: bool, is_depth: bool) -> Self {
        Self { extent, is_array, is_depth }
    }

    pub fn name(self) -> &'static str {
        Self::ALL.iter().find(|(_, shape)| *shape == self).map_or("image", |(name, _)| name)
    }

    /// How many numbers locate a pixel. An array's layer is the last.
    pub fn coordinates(self) -> u8 {
        let dimensions = match self.extent {
            Extent::Line | Extent::Buffer => 1,
            Extent::Plane => 2,
            Extent::Volume => 3,
        };
        dimensions + u8::from(self.is_array)
    }
}

impl Opaque {
    pub fn all() -> impl Iterator<Item = Self> {
        let images = ImageShape::ALL
            .into_iter()
            .flat_map(|(_, shape)| AccessMode::ALL.map(|access| Self::Image(shape, access)));
        [Self::Event, Self::Sampler, Self::Reservation, Self::Queue, Self::DeviceEvent]
            .into_iter()
            .chain([AccessMode::ReadOnly, AccessMode::WriteOnly].map(Self::Pipe))
            .chain(images)
    }

    /// The name of its OpenCL C type, without an access qualifier or the `_t`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Event => "event",
            Self::Sampler => "sampler",
            Self::Image(shape, _) => shape.name(),
            Self::Pipe(_) => "pipe",
            Self::Reservation => "reserve_id",
            Self::Queue => "queue",
            Self::DeviceEvent => "clk_event",
        }
    }

    pub fn access(self) -> Option<AccessMode> {
        if let Self::Image(_, access) | Self::Pipe(access) = self { Some(access) } else { None }
    }

    /// The one that is written so, as in `image2d.read_only`.
    pub fn named(word: &str) -> Option<Self> {
        let (name, access) = word.split_once('.').map_or((word, None), |(name, access)| (name, Some(access)));
        Self::all().find(|opaque| opaque.name() == name && opaque.access().map(AccessMode::name) == access)
    }
}

impl Display for Opaque {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())?;
        self.access().map_or(Ok(()), |access| write!(f, ".{}", access.name()))
    }
}
