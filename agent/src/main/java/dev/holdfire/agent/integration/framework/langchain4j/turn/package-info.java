/** The turns of LangChain4j, which its jars share even if different class loaders hold them. */
@NullMarked
package dev.holdfire.agent.integration.framework.langchain4j.turn;

import org.jspecify.annotations.NullMarked;
