//! Instantiated graphs: their nodes in an order that respects the dependencies, run one by one.

use std::collections::BTreeMap;
use std::mem::discriminant;
use std::sync::Arc;

use super::graph::Reservation;
use super::{Choice, Context, Fill, Handle, Region, Work, call_host, with};
use crate::error::{Error, Result};

#[derive(Clone)]
pub struct Executable {
    /// A launch keeps these, so that a change meanwhile affects only later launches.
    steps: Arc<Vec<Step>>,
    conditions: Vec<(Reservation, Option<u32>)>,
    pub flags: u64,
}

#[derive(Clone)]
pub struct Step {
    node: Handle,
    pub work: Work,
    pub is_enabled: bool,
    /// As positions among the steps.
    dependencies: Vec<usize>,
    pub bodies: Vec<Vec<Step>>,
}

/// Why a graph cannot update an executable, as a `cudaGraphExecUpdateResult`.
#[derive(Clone, Copy)]
pub enum Mismatch {
    Topology = 2,
    NodeType = 3,
}

const AUTO_FREE_ON_LAUNCH: u64 = 1;

impl Executable {
    pub fn step(&mut self, node: Handle) -> Result<&mut Step> {
        find(Arc::<Vec<Step>>::make_mut(&mut self.steps), node).ok_or(Error::InvalidValue)
    }

    /// Takes the work of a graph of the same shape, or says which of its nodes differs, if one does.
    pub fn update(&mut self, mut new: Executable) -> std::result::Result<(), (Mismatch, Handle)> {
        inherit(Arc::<Vec<Step>>::make_mut(&mut new.steps), &self.steps)?;
        *self = Executable { flags: self.flags, ..new };
        Ok(())
    }

    /// Takes the runtime's lock for one step at a time, so that host functions run without it.
    ///
    /// # Safety
    /// The program's own memory that the nodes name is valid.
    pub unsafe fn launch(&self, stream: Handle) -> Result {
        with(|context| {
            for step in self.steps.iter().filter(|_| self.flags & AUTO_FREE_ON_LAUNCH != 0) {
                if let Work::Allocate(memory) = &step.work {
                    // The program may have freed it itself.
                    let _ = context.set_live(memory, false);
                }
            }
            self.conditions.iter().try_for_each(|(word, value)| {
                let (to, extent) = (Region::rows(word.start as *mut u8, word.size), [word.size, 1, 1]);
                let fill = |value| Fill { to, value, element_bytes: word.size, extent };
                value.map_or(Ok(()), |value| context.submit_fill(stream, fill(value)))
            })
        })?;
        // SAFETY: the caller vouches for the memory of all steps.
        unsafe { run(&self.steps, stream) }
    }
}

fn find(steps: &mut [Step], node: Handle) -> Option<&mut Step> {
    steps.iter_mut().find_map(|step| match step.node == node {
        true => Some(step),
        false => step.bodies.iter_mut().find_map(|body| find(body, node)),
    })
}

/// Programs go on naming an executable's nodes by those of the graph that it was first made from.
fn inherit(new: &mut [Step], old: &[Step]) -> std::result::Result<(), (Mismatch, Handle)> {
    if new.len() != old.len() {
        return Err((Mismatch::Topology, 0));
    }
    for (new, old) in new.iter_mut().zip(old) {
        if new.dependencies != old.dependencies || new.bodies.len() != old.bodies.len() {
            return Err((Mismatch::Topology, new.node));
        }
        if discriminant(&new.work) != discriminant(&old.work) {
            return Err((Mismatch::NodeType, new.node));
        }
        (new.node, new.is_enabled) = (old.node, old.is_enabled);
        new.bodies.iter_mut().zip(&old.bodies).try_for_each(|(new, old)| inherit(new, old))?;
    }
    Ok(())
}

/// # Safety
/// As for [`Executable::launch`].
unsafe fn run(steps: &[Step], stream: Handle) -> Result {
    for step in steps.iter().filter(|step| step.is_enabled) {
        // SAFETY: the caller vouches for the step's memory.
        with(|context| unsafe { context.perform(stream, &step.work) })?;
        // SAFETY: the caller vouches for the memory of the step's bodies too.
        let run_body =
            |index: u32| step.bodies.get(index as usize).map_or(Ok(()), |it| unsafe { run(it, stream) });
        let read = |word: &Reservation| with(|context| context.read_word(word));
        match &step.work {
            Work::Host(call) => call_host(stream, call)?,
            Work::Child => run_body(0)?,
            Work::Conditional(Choice::If, word) => run_body((read(word)? == 0).into())?,
            Work::Conditional(Choice::Switch, word) => run_body(read(word)?)?,
            Work::Conditional(Choice::While, word) => {
                while read(word)? != 0 {
                    run_body(0)?;
                }
            }
            _ => {}
        }
    }
    Ok(())
}

impl Context {
    pub fn executable(&mut self, executable: Handle) -> Result<&mut Executable> {
        self.state.graphs.executables.get_mut(&executable).ok_or(Error::InvalidValue)
    }

    pub fn instantiate(&mut self, graph: Handle, flags: u64) -> Result<Executable> {
        let mut conditions = Vec::new();
        let steps = Arc::new(self.steps(graph, &mut conditions)?);
        Ok(Executable { steps, conditions, flags })
    }

    fn steps(
        &mut self,
        graph: Handle,
        conditions: &mut Vec<(Reservation, Option<u32>)>,
    ) -> Result<Vec<Step>> {
        conditions.extend_from_slice(&self.graph(graph)?.conditions);
        let order = self.graph(graph)?.order()?;
        let positions: BTreeMap<Handle, usize> = order.iter().copied().zip(0..).collect();
        let step = |handle| {
            let node = self.node(handle)?.clone();
            Ok(Step {
                node: handle,
                work: node.work,
                is_enabled: true,
                dependencies: node.dependencies.iter().map(|dependency| positions[dependency]).collect(),
                bodies: node
                    .bodies
                    .iter()
                    .map(|&body| self.steps(body, conditions))
                    .collect::<Result<_>>()?,
            })
        };
        order.into_iter().map(step).collect()
    }

    fn read_word(&mut self, word: &Reservation) -> Result<u32> {
        // Another thread may have reset the device since the launch began.
        Error::InvalidValue.unless(self.reservation(word.start)?.size == size_of::<u32>())?;
        let mut value = 0u32;
        // SAFETY: that word is reserved, so it is allocated.
        unsafe { self.copy_now((&raw mut value).cast(), word.start as *const u8, size_of::<u32>()) }?;
        self.synchronize().map(|()| value)
    }
}
