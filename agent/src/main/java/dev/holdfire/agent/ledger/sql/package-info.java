/**
 * The ledger in SQLite or PostgreSQL. Nothing here is loaded under the memory ledger. What it
 * stores is a promise to later releases: see docs/ledger-format.md.
 */
@NullMarked
package dev.holdfire.agent.ledger.sql;

import org.jspecify.annotations.NullMarked;
