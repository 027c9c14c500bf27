package palama;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;

/**
 * The address of a native object, which is freed when it has been closed and has no users. Its users are
 * the calls in flight and the buffers that view it.
 */
final class Handle {
    /** Work on the native object. */
    interface Call<T, E extends Exception> {
        T with(long address) throws E;
    }

    private static final Cleaner CLEANER = Cleaner.create();

    private final long address;
    private final Lifetime lifetime;
    /** The handle whose collection frees the object if nobody closes it; null if that is this one. */
    private final Handle whole;
    private final Cleaner.Cleanable closing;

    Handle(long address, LongConsumer free) {
        this.address = address;
        lifetime = new Lifetime(() -> free.accept(address));
        whole = null;
        closing = CLEANER.register(this, lifetime::close);
    }

    /** A part of another handle's object, which is closed only with it. */
    Handle(long address, Handle whole) {
        this.address = address;
        lifetime = whole.lifetime;
        this.whole = whole;
        closing = null;
    }

    <T, E extends Exception> T use(Call<T, E> call) throws E {
        lifetime.acquire();
        try {
            return call.with(address);
        } finally {
            lifetime.release();
            Reference.reachabilityFence(whole == null ? this : whole);
        }
    }

    /** Keeps the native object until {@code view} is collected. Call it within {@link #use}. */
    void keepFor(Object view) {
        lifetime.addAndGet(Lifetime.USER);
        CLEANER.register(view, lifetime::release);
    }

    void close() {
        if (closing != null) {
            closing.clean();
        }
    }

    boolean isClosed() {
        return (lifetime.get() & Lifetime.OPEN) == 0;
    }

    /** One number, so that closing and acquiring cannot interleave: twice the users, plus one while open. */
    @SuppressWarnings("serial")
    private static final class Lifetime extends AtomicLong {
        static final long OPEN = 1;
        static final long USER = 2;

        private final Runnable free;

        Lifetime(Runnable free) {
            super(OPEN);
            this.free = free;
        }

        void acquire() {
            long state;
            do {
                state = get();
                if ((state & OPEN) == 0) {
                    throw new IllegalStateException("this object has been closed");
                }
            } while (!compareAndSet(state, state + USER));
        }

        void release() {
            drop(USER);
        }

        void close() {
            drop(OPEN);
        }

        private void drop(long share) {
            if (addAndGet(-share) == 0) {
                free.run();
            }
        }
    }
}
