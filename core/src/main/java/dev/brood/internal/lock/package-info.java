/** How writers exclude each other, and how a thread waits. */
package dev.brood.internal.lock;
