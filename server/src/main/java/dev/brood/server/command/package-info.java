/** Internal: the commands, and the state that a client has between them. */
package dev.brood.server.command;
