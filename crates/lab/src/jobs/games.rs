//! The games that jobs can open.

use std::sync::Arc;

use crate::Result;
use crate::dynamic::DynGame;
use crate::game::About;
use crate::remote::Workers;

type Opener = dyn Fn(&str) -> Result<Arc<dyn DynGame>> + Send + Sync;

/// The games that jobs can open by their specs. A `&plyground::jobs::Games` stands for one.
#[derive(Clone)]
pub struct Games {
    #[doc(hidden)]
    pub about: Vec<About>,
    #[doc(hidden)]
    pub opener: Arc<Opener>,
    /// If there are any, they play the games of self-play and of evaluations.
    #[doc(hidden)]
    pub workers: Option<Arc<dyn Workers>>,
}

impl Games {
    /// What there is to open.
    pub fn about(&self) -> &[About] {
        &self.about
    }

    #[doc(hidden)]
    pub fn open(&self, spec: &str) -> Result<Arc<dyn DynGame>> {
        (self.opener)(spec)
    }
}
