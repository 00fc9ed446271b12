/** The REST clients of Elasticsearch and OpenSearch. */
@NullMarked
package dev.holdfire.agent.integration.client.service.elasticsearch;

import org.jspecify.annotations.NullMarked;
