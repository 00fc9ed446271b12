/** Jakarta Mail's SMTP transport, which Spring's {@code JavaMailSender} uses too. */
@NullMarked
package dev.holdfire.agent.integration.client.service.mail;

import org.jspecify.annotations.NullMarked;
