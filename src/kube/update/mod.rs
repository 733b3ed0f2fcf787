//! What becomes of an update when it is applied to a cluster that has the old version.
//!
//! The rules are those of kube-apiserver 1.34, and of `kubectl apply` with and without `--server-side`.

mod check;
mod controllers;
mod fixed;
mod pod;
mod service;
mod storage;

pub(crate) use check::{Obstacle, Outcome, Update, Version};
pub(crate) use pod::keeps_its_account;

use super::compare::type_of;
use crate::yaml::Node;
use check::Check;

impl Update<'_> {
    pub(crate) fn obstacles(self) -> Vec<Obstacle> {
        let mut check = Check { update: self, old: self.old.normal, new: self.new.normal, found: Vec::new() };
        fixed::check(&mut check);
        match type_of(self.new.normal) {
            ("apps", "Deployment") => controllers::check_deployment(&mut check),
            ("apps", "StatefulSet") => controllers::check_stateful_set(&mut check),
            ("batch", "Job") => controllers::check_job(&mut check),
            ("", "Pod") => pod::check_bare(&mut check),
            ("", "Service") => service::check(&mut check),
            ("", "PersistentVolumeClaim") => storage::check_claim(&mut check),
            ("", "PersistentVolume") => storage::check_volume(&mut check),
            ("", "ConfigMap" | "Secret") => storage::check_data(&mut check),
            ("apiextensions.k8s.io", "CustomResourceDefinition") => storage::check_definition(&mut check),
            _ => {}
        }
        pod::check_template(&mut check);
        check.found
    }

    /// For a controller that the new version leaves to an autoscaler.
    pub(crate) fn scale_obstacle(self) -> Option<Obstacle> {
        let had = self.old.normal.at(&["spec", "replicas"]).and_then(Node::as_int).filter(|had| *had > 1)?;
        let spec = self.new.written.get("spec").filter(|spec| spec.get("replicas").is_none())?;
        Some(Obstacle {
            outcome: Outcome::Harmful,
            place: spec.place,
            what_happens: format!("its {had} pods drop to 1 without `replicas`, until the autoscaler acts"),
            cure: "first run `kubectl apply set-last-applied` with the new object, or under server-side apply let another field manager apply `replicas`",
        })
    }
}
