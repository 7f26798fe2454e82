/** Internal: the commands, in one package for each job. */
package dev.brood.server.command;
