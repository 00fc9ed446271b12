/** What woven code reaches when it runs: the tool behind a method, and linked advice. */
@NullMarked
package dev.holdfire.agent.weave.site;

import org.jspecify.annotations.NullMarked;
