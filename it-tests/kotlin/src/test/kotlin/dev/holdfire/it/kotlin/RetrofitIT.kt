package dev.holdfire.it.kotlin

import dev.holdfire.IdempotencyKey
import dev.holdfire.Mutating
import dev.holdfire.RepeatBlockedException
import dev.holdfire.it.harness.Fork
import dev.holdfire.it.harness.ForkedTest
import dev.holdfire.it.harness.Reply
import dev.holdfire.it.harness.ScriptedServer
import io.reactivex.rxjava3.core.Single
import java.io.IOException
import java.lang.reflect.Type
import java.util.concurrent.CompletableFuture
import kotlinx.coroutines.future.await
import okhttp3.ResponseBody
import org.assertj.core.api.Assertions.assertThat
import retrofit2.Call
import retrofit2.CallAdapter
import retrofit2.Retrofit
import retrofit2.adapter.rxjava3.RxJava3CallAdapterFactory
import retrofit2.await
import retrofit2.converter.scalars.ScalarsConverterFactory
import retrofit2.create
import retrofit2.http.Body
import retrofit2.http.GET
import retrofit2.http.POST

interface Till {
  @GET("/health") fun health(): Call<String>

  @POST("/pay") fun unmarked(@Body order: String): Call<String>

  @Mutating @POST("/pay") fun call(@Body order: String): Call<String>

  @Mutating @POST("/pay") fun keyed(@IdempotencyKey @Body order: String): Call<String>

  @Mutating @POST("/pay") fun streamed(@IdempotencyKey @Body order: String): Call<ResponseBody>

  @Mutating @POST("/pay") fun future(@Body order: String): CompletableFuture<String>

  @Mutating @POST("/pay") fun single(@Body order: String): Single<String>

  @Mutating @POST("/pay") suspend fun suspending(@Body order: String): String

  @Mutating @POST("/pay") fun unknown(@Body order: String): Later
}

/** The type of an application's own call adapter. */
class Later(val call: Call<String>) {
  object Adapter : CallAdapter.Factory(), CallAdapter<String, Later> {
    override fun get(type: Type, annotations: Array<Annotation>, retrofit: Retrofit) = takeIf {
      type == Later::class.java
    }

    override fun responseType() = String::class.java

    override fun adapt(call: Call<String>) = Later(call)
  }
}

class RetrofitIT : AutoCloseable {
  private val server = ScriptedServer()
  private val order = Fork.unique()
  private val till: Till by lazy {
    Retrofit.Builder()
      .baseUrl(server.url("/"))
      .addConverterFactory(ScalarsConverterFactory.create())
      .addCallAdapterFactory(Later.Adapter)
      .addCallAdapterFactory(RxJava3CallAdapterFactory.create())
      .build()
      .create()
  }

  @Mutating fun byHand(order: String) = till.unmarked(order)

  override fun close() = server.close()

  @ForkedTest(bothWays = true)
  fun aLostPaymentIsSentOnceInEveryForm() = coroutine {
    val forms: Map<String, suspend (String) -> Any?> =
      mapOf(
        "execute" to { till.call(it).execute() },
        "enqueue" to { till.call(it).await() },
        "clone" to { till.call(it).clone().execute() },
        "by hand" to { byHand(it).execute() },
        "future" to { till.future(it).await() },
        "RxJava" to { till.single(it).toCompletionStage().await() },
        "suspend" to till::suspending,
      )
    for ((form, pay) in forms) {
      // OkHttp sends a request again if it fails on a pooled connection.
      till.health().execute()
      server.clear()
      server.next(Reply.DROP)
      val failures = List(2) { failureOf { pay("$order $form") } }

      assertThat(server.count()).describedAs(form).isEqualTo(either(1, 3))
      if (Fork.guarded()) {
        assertThat(failures[0]).describedAs(form).isInstanceOf(IOException::class.java)
        assertThat(failures[1]).describedAs(form).isInstanceOf(RepeatBlockedException::class.java)
      }
    }
  }

  @ForkedTest
  fun aCloneOfALostCallIsRefusedAndStillKnowsItsRequest() {
    server.next(Reply.status(503))
    val call = till.call(order)
    assertThat(call.execute().code()).isEqualTo(503)

    for (repeat in listOf(call.clone(), till.call(order))) {
      assertThat(failureOf { repeat.execute() }).isInstanceOf(RepeatBlockedException::class.java)
      assertThat(repeat.request().method).isEqualTo("POST")
    }
    assertThat(server.count()).isEqualTo(1)
  }

  @ForkedTest(bothWays = true)
  fun aCallThatIsUnsentTurnedAwayOrAnsweredHoldsNothing() {
    server.next(Reply.status(429))
    val call = till.call(order)
    val cancelled = call.clone().apply { cancel() }
    assertThat(failureOf { cancelled.execute() }).isInstanceOf(IOException::class.java)

    assertThat(call.isExecuted).isFalse()
    assertThat(listOf(call, call.clone(), till.call(order)).map { it.execute().code() })
      .containsExactly(429, 200, 200)
    assertThat(failureOf { call.execute() }).hasMessage("Already executed.")
    assertThat(server.count()).isEqualTo(3)
  }

  @ForkedTest
  fun aResponseIsReplayedUnlessItsBodyCanBeReadOnlyOnce() {
    server.always(Reply.status(201).body("paid"))
    repeat(2) {
      val response = till.keyed(order).execute()
      assertThat(response.code() to response.body()).isEqualTo(201 to "paid")
    }
    assertThat(till.streamed(order).execute().body()?.string()).isEqualTo("paid")

    assertThat(failureOf { till.streamed(order).execute() })
      .isInstanceOf(RepeatBlockedException::class.java)
    assertThat(server.count()).isEqualTo(2)
  }

  @ForkedTest
  fun anUnknownAdapterIsReported() {
    till.call(order).execute()
    assertThat(Fork.log()).doesNotContain("not protected")

    till.unknown(order).call.clone().execute()
    assertThat(Fork.log()).contains("Till#unknown(java.lang.String) is not protected")
  }
}
