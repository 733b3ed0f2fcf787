//! The catalog's `set-image`.

use smol_str::SmolStr;

use super::config::{Config, Obstacle};
use super::maps::each_at;
use crate::finding::wording::quoted;
use crate::image::ImageRef;
use crate::kube::Kind;
use crate::package::Object;
use crate::yaml::Value;

pub(super) struct SetImage {
    name: SmolStr,
    new_name: Option<SmolStr>,
    new_tag: Option<SmolStr>,
    digest: Option<SmolStr>,
    /// v0.1 skips CronJobs, and an image that has both a tag and a digest.
    is_v0_1: bool,
}

impl SetImage {
    pub(super) fn read(config: Config<'_>, is_v0_1: bool) -> Result<Self, Obstacle> {
        let mut arguments = config.arguments(&["SetImage"], "image")?;
        let [name, new_name, new_tag, digest] =
            ["name", "newName", "newTag", "digest"].map(|key| arguments.remove(key).filter(|text| !text.is_empty()));
        if let Some(key) = arguments.keys().next() {
            return Err(format!("its config has {}", quoted(key)));
        }
        let name = name.ok_or("its config has no `name`")?;
        if name.contains(|c| r"\^$|?*+()[]{}".contains(c)) {
            return Err("its `name` is a regular expression".into());
        }
        if new_name.is_none() && new_tag.is_none() && digest.is_none() {
            return Err("its config has no `newName`, `newTag` or `digest`".into());
        }
        if is_v0_1 && new_tag.is_some() && digest.is_some() {
            return Err("v0.1 fails on both `newTag` and `digest`".into());
        }
        let this = Self { name, new_name, new_tag: new_tag.filter(|_| digest.is_none()), digest, is_v0_1 };
        let sample = this.rewritten(&ImageRef::split("image"));
        ImageRef::parse(&sample).map_err(|_| "its config gives no valid image")?;
        Ok(this)
    }

    pub(super) fn apply(&self, object: &mut Object<'_>) {
        if self.is_v0_1 && object.kind() == Some(Kind::CronJob) {
            return;
        }
        // A bare Pod has its containers where a template has them.
        let template = object.kind().and_then(Kind::pod_template_path).unwrap_or_default();
        for list in ["containers", "initContainers"] {
            each_at(object.root_mut(), &[template, &["spec", list, "image"]].concat(), &mut |node| {
                if let Some(image) = node.as_str().filter(|image| self.matches(image)) {
                    node.value = Value::Text(self.rewritten(&ImageRef::split(image)).into());
                }
            });
        }
    }

    /// The function takes the name for a regular expression, so a dot stands for any character.
    fn matches(&self, image: &str) -> bool {
        let Some((start, rest)) = image.split_at_checked(self.name.len()) else { return false };
        let (tag, digest) = rest.split_once("@sha256:").unwrap_or((rest, ""));
        let is_word = |text: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || "_.{}-".contains(c));
        self.name.bytes().zip(start.bytes()).all(|(wanted, found)| wanted == found || wanted == b'.')
            && (tag.is_empty() || tag.strip_prefix(':').is_some_and(is_word))
            && is_word(digest)
            && (!self.is_v0_1 || tag.is_empty() || digest.is_empty())
    }

    fn rewritten(&self, image: &ImageRef) -> String {
        let (tag, digest) = match (self.new_tag.as_deref(), self.digest.as_deref()) {
            (None, None) => (image.tag(), image.digest()),
            new => new,
        };
        let mut text = self.new_name.as_deref().unwrap_or(image.repository()).to_owned();
        text.extend(tag.into_iter().flat_map(|tag| [":", tag]));
        text.extend(digest.into_iter().flat_map(|digest| ["@", digest]));
        text
    }
}
