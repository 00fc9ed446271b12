/**
 * Requests that this process serves, over any protocol: their keys, and the answers to refusals.
 */
@NullMarked
package dev.holdfire.agent.engine.served;

import org.jspecify.annotations.NullMarked;
