/**
 * What every command shares in dealing with its user: streams, errors, units, progress and the
 * checks that protect files.
 */
package dev.brood.cli.shell;
