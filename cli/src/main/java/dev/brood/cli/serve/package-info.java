/** {@code brood serve}: turns options, from the command line and a file, into a running server. */
package dev.brood.cli.serve;
