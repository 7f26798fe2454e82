/** Internal: runs commands one at a time, and holds what a client has between them. */
package dev.brood.server.session;
