//! Graphs as programs build them, and the memory that their nodes allocate.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::executable::Executable;
use super::{Context, Handle, Kind, Work};
use crate::error::{Error, Result};

#[derive(Default)]
pub struct Graphs {
    all: BTreeMap<Handle, Graph>,
    /// The graph of each node.
    owners: BTreeMap<Handle, Handle>,
    pub executables: BTreeMap<Handle, Executable>,
    /// By address.
    memory: BTreeMap<usize, Reserved>,
    pub most_reserved_bytes: usize,
}

#[derive(Default)]
pub struct Graph {
    /// Handles grow, so these are in the order in which they were added.
    pub nodes: BTreeMap<Handle, Node>,
    /// The words that its conditional nodes read, and the value that each has when a launch starts.
    pub conditions: Vec<(Reservation, Option<u32>)>,
    /// Whether a node owns it.
    is_body: bool,
}

#[derive(Clone)]
pub struct Node {
    pub work: Work,
    pub dependencies: Vec<Handle>,
    /// The graphs that it runs.
    pub bodies: Vec<Handle>,
    /// The node that it is a clone of.
    pub original: Option<Handle>,
}

/// Device memory that keeps its address while any graph names it, whether it is allocated or not.
#[derive(Clone)]
pub struct Reservation {
    pub start: usize,
    pub size: usize,
    users: Arc<()>,
}

struct Reserved {
    reservation: Reservation,
    /// Whether a launch has allocated it, and nothing has freed it since.
    is_live: bool,
}

impl Graph {
    /// The nodes, each after its dependencies and otherwise as they were added.
    pub fn order(&self) -> Result<Vec<Handle>> {
        let mut waiting = BTreeMap::new();
        let mut dependents = BTreeMap::<Handle, Vec<Handle>>::new();
        for (&handle, node) in &self.nodes {
            waiting.insert(handle, node.dependencies.len());
            for &dependency in &node.dependencies {
                dependents.entry(dependency).or_default().push(handle);
            }
        }
        let mut ready: BTreeSet<Handle> = waiting.iter().filter(|it| *it.1 == 0).map(|it| *it.0).collect();
        let mut order = Vec::new();
        while let Some(next) = ready.pop_first() {
            order.push(next);
            for dependent in dependents.remove(&next).unwrap_or_default() {
                if *waiting.entry(dependent).and_modify(|count| *count -= 1).or_default() == 0 {
                    ready.insert(dependent);
                }
            }
        }
        if order.len() < self.nodes.len() {
            return Err(Error::InvalidValue.because("a graph's dependencies form a cycle"));
        }
        Ok(order)
    }

    /// Each edge, from a dependency to the node that waits for it.
    pub fn edges(&self) -> impl Iterator<Item = (Handle, Handle)> {
        self.nodes.iter().flat_map(|(&to, node)| node.dependencies.iter().map(move |&from| (from, to)))
    }

    pub fn check_dependencies(&self, dependencies: &[Handle]) -> Result {
        let known: BTreeSet<_> = dependencies.iter().filter(|node| self.nodes.contains_key(node)).collect();
        Error::InvalidValue.unless(known.len() == dependencies.len())
    }
}

impl Context {
    pub fn graph(&mut self, graph: Handle) -> Result<&mut Graph> {
        self.state.graphs.all.get_mut(&graph).ok_or(Error::InvalidValue)
    }

    pub fn graph_of(&mut self, node: Handle) -> Result<&mut Graph> {
        self.graph(*self.state.graphs.owners.get(&node).ok_or(Error::InvalidValue)?)
    }

    pub fn node(&mut self, node: Handle) -> Result<&mut Node> {
        self.graph_of(node)?.nodes.get_mut(&node).ok_or(Error::InvalidValue)
    }

    pub fn new_graph(&mut self) -> Result<Handle> {
        let handle = self.new_handle()?;
        self.state.graphs.all.insert(handle, Graph::default());
        Ok(handle)
    }

    pub fn add_node(&mut self, graph: Handle, dependencies: &[Handle], work: Work) -> Result<Handle> {
        self.graph(graph)?.check_dependencies(dependencies)?;
        self.check_work(&work)?;
        self.insert_node(graph, dependencies, work)
    }

    fn insert_node(&mut self, graph: Handle, dependencies: &[Handle], work: Work) -> Result<Handle> {
        let handle = self.new_handle()?;
        let node = Node { work, dependencies: dependencies.to_vec(), bodies: Vec::new(), original: None };
        self.graph(graph)?.nodes.insert(handle, node);
        self.state.graphs.owners.insert(handle, graph);
        Ok(handle)
    }

    /// Makes `node` the owner of `body`.
    pub fn add_body(&mut self, node: Handle, body: Handle) -> Result {
        self.graph(body)?.is_body = true;
        self.node(node).map(|node| node.bodies.push(body))
    }

    pub fn clone_graph(&mut self, original: Handle) -> Result<Handle> {
        let Graph { nodes, conditions, .. } = self.graph(original)?;
        let (nodes, conditions) = (nodes.clone(), conditions.clone());
        let clone = self.new_graph()?;
        self.graph(clone)?.conditions = conditions;
        let mut twins = BTreeMap::new();
        for (&handle, node) in &nodes {
            twins.insert(handle, self.insert_node(clone, &[], node.work.clone())?);
        }
        for (handle, node) in nodes {
            let twin = self.node(twins[&handle])?;
            twin.dependencies = node.dependencies.iter().map(|dependency| twins[dependency]).collect();
            twin.original = Some(handle);
            for body in node.bodies {
                let body = self.clone_graph(body)?;
                self.add_body(twins[&handle], body)?;
            }
        }
        Ok(clone)
    }

    pub fn destroy_graph(&mut self, graph: Handle) -> Result {
        Error::InvalidValue.unless(!self.graph(graph)?.is_body)?;
        Error::IllegalState.unless(!self.state.captures.is_building(graph))?;
        self.state.graphs.forget(graph);
        self.release_graph_memory()
    }

    pub fn destroy_node(&mut self, handle: Handle) -> Result {
        let nodes = &mut self.graph_of(handle)?.nodes;
        let node = nodes.remove(&handle).ok_or(Error::InvalidValue)?;
        nodes.values_mut().for_each(|other| other.dependencies.retain(|&dependency| dependency != handle));
        self.state.graphs.forget_node(handle, node);
        self.release_graph_memory()
    }

    pub fn reserve(&mut self, size: usize) -> Result<Reservation> {
        Error::InvalidValue.unless(size > 0)?;
        let start = self.allocate_own(size, Kind::Device)?.expose_provenance();
        let reservation = Reservation { start, size, users: Arc::default() };
        let graphs = &mut self.state.graphs;
        graphs.memory.insert(start, Reserved { reservation: reservation.clone(), is_live: false });
        graphs.most_reserved_bytes = graphs.most_reserved_bytes.max(graphs.reserved_bytes());
        Ok(reservation)
    }

    pub fn reservation(&self, start: usize) -> Result<Reservation> {
        Ok(self.state.graphs.memory.get(&start).ok_or(Error::InvalidValue)?.reservation.clone())
    }

    /// Allocates or frees reserved memory. Doing either twice is an error.
    pub fn set_live(&mut self, memory: &Reservation, is_live: bool) -> Result {
        let reserved = self.state.graphs.memory.get_mut(&memory.start).ok_or(Error::InvalidValue)?;
        Error::InvalidValue.unless(reserved.is_live != is_live).map(|()| reserved.is_live = is_live)
    }

    /// Gives back the memory that is not allocated, and that no graph can allocate again.
    pub fn release_graph_memory(&mut self) -> Result {
        let is_unused =
            |_: &usize, it: &mut Reserved| !it.is_live && Arc::strong_count(&it.reservation.users) == 1;
        let unused: Vec<usize> = self.state.graphs.memory.extract_if(.., is_unused).map(|it| it.0).collect();
        unused.into_iter().try_for_each(|start| self.free_own(start))
    }
}

impl Graphs {
    pub fn reserved_bytes(&self) -> usize {
        self.memory.values().map(|reserved| reserved.reservation.size).sum()
    }

    fn forget(&mut self, graph: Handle) {
        for (handle, node) in self.all.remove(&graph).unwrap_or_default().nodes {
            self.forget_node(handle, node);
        }
    }

    fn forget_node(&mut self, handle: Handle, node: Node) {
        self.owners.remove(&handle);
        node.bodies.into_iter().for_each(|body| self.forget(body));
    }
}
