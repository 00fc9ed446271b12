package dev.holdfire.it.kotlin

import dev.holdfire.it.harness.Fork
import dev.holdfire.it.harness.ForkedTest
import dev.holdfire.it.harness.Reply
import dev.holdfire.it.harness.ScriptedServer
import io.ktor.client.HttpClient
import io.ktor.client.engine.okhttp.OkHttp
import io.ktor.client.plugins.HttpRequestRetry
import io.ktor.client.request.post
import io.ktor.client.request.setBody
import java.io.IOException
import org.assertj.core.api.Assertions.assertThat

class KtorIT : AutoCloseable {
  private val server = ScriptedServer()

  private suspend fun HttpClient.pay() {
    throw IOException(post(server.url("/payments")) { setBody("order") }.status.toString())
  }

  override fun close() = server.close()

  @ForkedTest
  fun itsRequestsAreEvidence() = coroutine {
    server.next(Reply.status(429), Reply.DROP)
    HttpClient(OkHttp).use { client ->
      assertThat(isHeldAfter { client.pay() }).isFalse()
      assertThat(isHeldAfter { client.pay() }).isTrue()
    }
  }

  @ForkedTest(bothWays = true)
  fun itsRetryPluginSendsALostWriteOnceAndKeepsRetryingOneThatWasTurnedAway() = coroutine {
    val retrying =
      HttpClient(OkHttp) {
        install(HttpRequestRetry) {
          retryIf(3) { _, response -> response.status.value == 429 }
          delayMillis { 1 }
        }
      }
    retrying.use { client ->
      server.always(Reply.DROP)
      assertThat(isHeldAfter { client.pay() }).isEqualTo(Fork.guarded())
      assertThat(server.count()).isEqualTo(either(1, 4))

      server.clear()
      server.always(Reply.status(429))
      assertThat(isHeldAfter { client.pay() }).isFalse()
      assertThat(server.count()).isEqualTo(4)
    }
  }
}
