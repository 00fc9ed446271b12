/** OpenAI's Java client. */
@NullMarked
package dev.holdfire.agent.integration.client.service.openai;

import org.jspecify.annotations.NullMarked;
