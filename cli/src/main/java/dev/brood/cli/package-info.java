/** The {@code brood} command's entry point, and the man pages and completion made from it. */
package dev.brood.cli;
