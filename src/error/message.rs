//! Error messages that name settings, which each interface spells in its own way.

use std::fmt::{Display, Write};

/// The way in which the user calls the library.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interface {
    Command,
    Python,
    Rust,
}

/// Text in which settings are kept apart from the words around them. [`message!`] builds one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Message(Vec<Part>);

#[derive(Clone, Debug)]
enum Part {
    Text(String),
    Setting { name: &'static str, value: Option<String> },
    Only(Interface, Message),
}

/// Joins strings and other messages, such as those that [`setting`] returns.
macro_rules! message {
    ($($part:expr),+ $(,)?) => {
        $crate::error::Message::default()$(.then($part))+
    };
}
pub(crate) use message;

/// A setting, by its name in snake case: `--color-plane` for the command, and `color_plane=` for Python.
pub(crate) fn setting(name: &'static str) -> Message {
    Message(vec![Part::Setting { name, value: None }])
}

/// A setting with a value: `--layout boards` for the command, and `layout="boards"` for Python.
pub(crate) fn setting_with(name: &'static str, value: impl Display) -> Message {
    Message(vec![Part::Setting { name, value: Some(value.to_string()) }])
}

impl Message {
    pub fn then(mut self, next: impl Into<Message>) -> Message {
        self.0.extend(next.into().0);
        self
    }

    /// Shows this message in one interface only, for advice that the others cannot follow.
    pub fn only_in(self, interface: Interface) -> Message {
        Message(vec![Part::Only(interface, self)])
    }

    pub fn text_for(&self, interface: Interface) -> String {
        let mut text = String::new();
        for part in &self.0 {
            match part {
                Part::Text(words) => text += words,
                Part::Setting { name, value } => _ = write_setting(&mut text, interface, name, value.as_deref()),
                Part::Only(only, message) if *only == interface => text += &message.text_for(interface),
                Part::Only(..) => {}
            }
        }
        text
    }
}

fn write_setting(text: &mut String, interface: Interface, name: &str, value: Option<&str>) -> std::fmt::Result {
    match (interface, value) {
        (Interface::Command, None) => write!(text, "--{}", name.replace('_', "-")),
        (Interface::Command, Some(value)) => write!(text, "--{} {value}", name.replace('_', "-")),
        (Interface::Python, None) => write!(text, "{name}="),
        (Interface::Python, Some(value)) if value.parse::<i64>().is_ok() => write!(text, "{name}={value}"),
        (Interface::Python, Some(value)) => write!(text, "{name}=\"{value}\""),
        (Interface::Rust, None) => write!(text, "`{name}`"),
        (Interface::Rust, Some(value)) => write!(text, "`{name}` {value}"),
    }
}

impl From<String> for Message {
    fn from(text: String) -> Message {
        Message(vec![Part::Text(text)])
    }
}

impl From<&String> for Message {
    fn from(text: &String) -> Message {
        text.clone().into()
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Message {
        text.to_owned().into()
    }
}

impl From<std::borrow::Cow<'_, str>> for Message {
    fn from(text: std::borrow::Cow<'_, str>) -> Message {
        text.into_owned().into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_interface_spells_settings_in_its_own_way() {
        let advice = message![" and ", setting("no_mmap")].only_in(Interface::Command);
        let message = message![
            setting("color_plane"),
            " or ",
            setting_with("layout", "boards"),
            " or ",
            setting_with("size", 9),
            advice
        ];
        assert_eq!(message.text_for(Interface::Command), "--color-plane or --layout boards or --size 9 and --no-mmap");
        assert_eq!(message.text_for(Interface::Python), "color_plane= or layout=\"boards\" or size=9");
        assert_eq!(message.text_for(Interface::Rust), "`color_plane` or `layout` boards or `size` 9");
    }
}
