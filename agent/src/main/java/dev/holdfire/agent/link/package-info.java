/** The one class that woven code calls. The build moves it into {@code java.lang}. */
@NullMarked
package dev.holdfire.agent.link;

import org.jspecify.annotations.NullMarked;
