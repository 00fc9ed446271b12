/**
 * A help desk assistant on LangChain4j, with the retries that such applications collect. Its only
 * use of Holdfire is one annotation on each tool: start with {@link
 * dev.holdfire.demo.app.TicketTools}.
 */
@NullMarked
package dev.holdfire.demo.app;

import org.jspecify.annotations.NullMarked;
