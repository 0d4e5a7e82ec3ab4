//! A burn module and its optimiser in a [`State`].

use burn::module::{Module, ModuleMapper, ModuleVisitor, Param};
use burn::optim::ModuleOptimizer;
use burn::tensor::{Bytes, Tensor, TensorData};

use crate::train::state::{Saver, State, unfit};
use crate::{Error, Result};

/// A module's parameters in the order of its fields. The optimiser knows each by its id.
#[derive(Default)]
struct Parameters {
    ids: Vec<u64>,
    values: Vec<f32>,
}

impl Parameters {
    fn of(module: &impl Module) -> Self {
        let mut parameters = Self::default();
        module.visit(&mut parameters);
        parameters
    }
}

impl ModuleVisitor for Parameters {
    fn visit_float<const D: usize>(&mut self, param: &Param<Tensor<D>>) {
        self.ids.push(param.id.val());
        self.values.extend(param.val().into_data().iter::<f32>());
    }
}

impl ModuleMapper for Parameters {
    fn map_float<const D: usize>(&mut self, param: Param<Tensor<D>>) -> Param<Tensor<D>> {
        let old = param.val();
        let values: Vec<f32> = self.values.drain(..old.dims().iter().product::<usize>()).collect();
        let new = Tensor::from_data(TensorData::new(values, old.dims()), &old.device());
        Param::initialized(self.ids.remove(0).into(), new.set_require_grad(old.is_require_grad()))
    }
}

pub fn put_network(state: &mut Saver<'_>, name: &str, module: &impl Module, optimiser: &ModuleOptimizer) -> Result<()> {
    let Parameters { ids, values } = Parameters::of(module);
    state.put(&format!("{name}.ids"), ids);
    state.put(&format!("{name}.values"), values);
    let moments = optimiser.into_bytes();
    let moments = moments.map_err(|error| Error::failed(format!("cannot encode the optimiser: {error}")))?;
    state.put_bytes(&format!("{name}.optimiser"), &moments);
    Ok(())
}

/// Overwrites a module and an optimiser that were made with the same settings as the stored ones.
pub fn get_network<M: Module>(
    state: &State,
    name: &str,
    module: &mut M,
    optimiser: &mut ModuleOptimizer,
) -> Result<()> {
    let fresh = Parameters::of(module);
    let mut stored = Parameters {
        ids: state.get_exactly(&format!("{name}.ids"), fresh.ids.len())?,
        values: state.get_exactly(&format!("{name}.values"), fresh.values.len())?,
    };
    *module = module.clone().map(&mut stored);
    let name = format!("{name}.optimiser");
    let moments = Bytes::from_bytes_vec(state.bytes(&name)?.to_vec());
    *optimiser = optimiser.clone().from_bytes(moments).map_err(|_| unfit(name))?;
    Ok(())
}
