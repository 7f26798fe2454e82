/** What the sliding window adds to the engine: epochs, expiry, clocks and its file. */
package dev.brood.internal.window;
