//! A journal that is large, locked or torn.
