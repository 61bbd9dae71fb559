//! Runs a block whose threads all reach each barrier together.
//!
//! Each region is a *sweep* of its own: a loop over the block's threads. Where they have stopped picks
//! the next.

use kernc_ir::{BinaryOp, Block, Builder, Predicate, Target, Terminator, Type, Value};

use super::region::Region;
use super::{Launch, Thread};

impl Launch<'_> {
    pub(super) fn emit_sweeps(&self, builder: &mut Builder<'_>) -> Result<(), String> {
        let sweeps: Vec<Block> =
            (0..=self.layout.sites.len()).map(|_| builder.function.add_block()).collect();
        let exit = builder.function.add_block();
        builder.function[exit].terminator = Terminator::Return(None);
        // Lanes need loops with one way in, so for them all ways back to a sweep meet first.
        let again = builder.function.add_block();
        let next = builder.function.add_param(again, Type::I32);
        let first = builder.int(Type::I32, 0);
        builder.jump(again, &[first]);
        let mut repeated = Vec::new();
        for (state, &sweep) in sweeps.iter().enumerate() {
            builder.block = sweep;
            let site = state.checked_sub(1);
            let (thread, done) = self.emit_thread_loops(builder, site);
            let reached = Region::emit(builder, self, &thread, site)?;
            let mut way_to = |next: usize| {
                if next > state || self.lanes.count == 1 {
                    return (next, sweeps[next]);
                }
                let way = builder.function.add_block();
                let builder = &mut Builder::at(builder.function, way);
                let number = builder.int(Type::I32, next as i128);
                builder.jump(again, &[number]);
                repeated.push((next, sweeps[next]));
                (next, way)
            };
            let cases: Vec<_> = reached.into_iter().map(|site| way_to(1 + site)).collect();
            builder.block = done;
            let state = self.state.map_or(first, |cell| cell.get(builder));
            builder.switch(state, &cases, exit);
        }
        repeated.sort_unstable();
        repeated.dedup();
        builder.block = again;
        builder.switch(next, &repeated, sweeps[0]);
        Ok(())
    }

    /// Emits a loop over rows around a loop along x, and leaves the builder in their body. Also
    /// returns the block after them.
    fn emit_thread_loops(&self, builder: &mut Builder<'_>, site: Option<usize>) -> (Thread, Block) {
        let live = site.iter().flat_map(|&site| &self.layout.live[site]);
        let uniforms =
            live.filter_map(|value| Some((*value, self.uniform_cells.get(value)?.get(builder)))).collect();
        let (count, lanes) = (self.votes(builder), self.lanes);
        self.count.set_int(builder, 0);
        let zero = builder.int(Type::I32, 0);
        let [row, body, row_end, done] = [(); 4].map(|()| builder.function.add_block());
        let end = Thread::add_end(builder);
        let frame_type = builder.ty(self.frames);
        let [y, z, row_rank, row_frame] =
            [Type::I32, Type::I32, Type::I32, frame_type].map(|ty| builder.function.add_param(row, ty));
        let [x, frame] = [Type::I32, frame_type].map(|ty| builder.function.add_param(body, ty));
        let repeat_while = |builder: &mut Builder<'_>, index, limit, block, args: &[Value], after: Block| {
            let more = builder.compare(Predicate::ULt, index, limit);
            builder.terminate(Terminator::Branch(more, [Target { block, args: args.into() }, after.into()]));
        };
        builder.jump(row, &[zero, zero, zero, self.frames]);

        builder.block = row;
        builder.jump(body, &[zero, row_frame]);

        builder.block = end;
        let next_x = builder.binary_with(BinaryOp::Add, x, lanes.count.into());
        let next_frame = builder.offset(frame, self.layout.frame_bytes as i64 * i64::from(lanes.count));
        repeat_while(builder, next_x, self.block_dim[0], body, &[next_x, next_frame], row_end);

        builder.block = row_end;
        let [y_after, z_after] = [y, z].map(|index| builder.binary_with(BinaryOp::Add, index, 1));
        let same_plane = builder.compare(Predicate::ULt, y_after, self.block_dim[1]);
        let (next_y, next_z) =
            (builder.select(same_plane, y_after, zero), builder.select(same_plane, z, z_after));
        let next_rank = builder.binary(BinaryOp::Add, row_rank, self.block_dim[0]);
        repeat_while(builder, next_z, self.block_dim[2], row, &[next_y, next_z, next_rank, next_frame], done);

        builder.block = body;
        let index = lanes.own_indices(builder, [x, y, z]);
        let rank = if self.has_whole_groups() {
            let first = builder.binary(BinaryOp::Add, row_rank, x);
            lanes.own_index(builder, first)
        } else {
            let (exists, thread) =
                (builder.compare(Predicate::SLt, index[0], self.block_dim[0]), builder.function.add_block());
            let ended = Target { block: end, args: [zero, builder.int(Type::I8, 0)][..].into() };
            builder.terminate(Terminator::Branch(exists, [thread.into(), ended]));
            builder.block = thread;
            builder.binary(BinaryOp::Add, row_rank, index[0])
        };
        (Thread { index, rank, frame, count, uniforms, end }, done)
    }
}
