/** Results as JSON. The text names no class: only the tool's declared type says what to build. */
@NullMarked
package dev.holdfire.agent.ledger.json;

import org.jspecify.annotations.NullMarked;
