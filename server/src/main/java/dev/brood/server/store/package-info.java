/** Internal: the filters in memory, and the changes to them. Only the event loop uses them. */
package dev.brood.server.store;
