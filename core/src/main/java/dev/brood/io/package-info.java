/**
 * Saving files safely. Brood's own server and command share this package with the library; it is
 * not part of the public API.
 */
package dev.brood.io;
