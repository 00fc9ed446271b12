/**
 * What the demo asks of the application, and what it expects. To add a story, implement {@link
 * dev.holdfire.demo.story.Story} and list it in {@link dev.holdfire.demo.story.Stories}.
 */
@NullMarked
package dev.holdfire.demo.story;

import org.jspecify.annotations.NullMarked;
