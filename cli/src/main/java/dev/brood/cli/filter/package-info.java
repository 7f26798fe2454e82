/** The commands on filter files: build, check, add, remove, merge and info. */
package dev.brood.cli.filter;
