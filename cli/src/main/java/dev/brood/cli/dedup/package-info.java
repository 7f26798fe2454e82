/** {@code brood dedup}: what it remembers of lines in each mode, and its state file. */
package dev.brood.cli.dedup;
