

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

CREATE SCHEMA driftwatch_jobs_04d8400f;

CREATE TYPE driftwatch_jobs_04d8400f.procrastinate_job_event_type AS ENUM (
    'deferred',
    'started',
    'deferred_for_retry',
    'failed',
    'succeeded',
    'cancelled',
    'abort_requested',
    'aborted',
    'scheduled',
    'retried'
);

CREATE TYPE driftwatch_jobs_04d8400f.procrastinate_job_status AS ENUM (
    'todo',
    'doing',
    'succeeded',
    'failed',
    'cancelled',
    'aborting',
    'aborted'
);

CREATE TYPE driftwatch_jobs_04d8400f.procrastinate_job_to_defer_v1 AS (
	queue_name character varying,
	task_name character varying,
	priority integer,
	lock text,
	queueing_lock text,
	args jsonb,
	scheduled_at timestamp with time zone
);

CREATE FUNCTION driftwatch_jobs_04d8400f.procrastinate_cancel_job_v1(job_id bigint, abort boolean, delete_job boolean) RETURNS bigint
    LANGUAGE plpgsql
    AS $$
DECLARE
    _job_id bigint;
BEGIN
    IF delete_job THEN
        DELETE FROM procrastinate_jobs
        WHERE id = job_id AND status = 'todo'
        RETURNING id INTO _job_id;
    END IF;
    IF _job_id IS NULL THEN
        IF abort THEN
            UPDATE procrastinate_jobs
            SET abort_requested = true,
                status = CASE status
                    WHEN 'todo' THEN 'cancelled'::procrastinate_job_status ELSE status
                END
            WHERE id = job_id AND status IN ('todo', 'doing')
            RETURNING id INTO _job_id;
        ELSE
            UPDATE procrastinate_jobs
            SET status = 'cancelled'::procrastinate_job_status
            WHERE id = job_id AND status = 'todo'
            RETURNING id INTO _job_id;
        END IF;
    END IF;
    RETURN _job_id;
END;
$$;

CREATE FUNCTION driftwatch_jobs_04d8400f.procrastinate_defer_jobs_v1(jobs driftwatch_jobs_04d8400f.procrastinate_job_to_defer_v1[]) RETURNS bigint[]
    LANGUAGE plpgsql
    AS $$
DECLARE
    job_ids bigint[];
BEGIN
    WITH inserted_jobs AS (
        INSERT INTO procrastinate_jobs (queue_name, task_name, priority, lock, queueing_lock, args, scheduled_at)
        SELECT (job).queue_name,
               (job).task_name,
               (job).priority,
               (job).lock,
               (job).queueing_lock,
               (job).args,
               (job).scheduled_at
        FROM unnest(jobs) AS job
        RETURNING id
    )
    SELECT array_agg(id) FROM inserted_jobs INTO job_ids;

    RETURN job_ids;
END;
$$;

CREATE FUNCTION driftwatch_jobs_04d8400f.procrastinate_defer_periodic_job_v2(_queue_name character varying, _lock character varying, _queueing_lock character varying, _task_name character varying, _priority integer, _periodic_id character varying, _defer_timestamp bigint, _args jsonb) RETURNS bigint
    LANGUAGE plpgsql
    AS $$
DECLARE
	_job_id bigint;
	_defer_id bigint;
BEGIN
    INSERT
        INTO procrastinate_periodic_defers (task_name, periodic_id, defer_timestamp)
        VALUES (_task_name, _periodic_id, _defer_timestamp)
        ON CONFLICT DO NOTHING
        RETURNING id into _defer_id;

    IF _defer_id IS NULL THEN
        RETURN NULL;
    END IF;

    UPDATE procrastinate_periodic_defers
        SET job_id = (
            SELECT COALESCE((
                SELECT unnest(procrastinate_defer_jobs_v1(
                    ARRAY[
                        ROW(
                            _queue_name,
                            _task_name,
                            _priority,
                            _lock,
                            _queueing_lock,
                            _args,
                            NULL::timestamptz
                        )
                    ]::procrastinate_job_to_defer_v1[]
                ))
            ), NULL)
        )
        WHERE id = _defer_id
        RETURNING job_id INTO _job_id;

    DELETE
        FROM procrastinate_periodic_defers
        USING (
            SELECT id
            FROM procrastinate_periodic_defers
            WHERE procrastinate_periodic_defers.task_name = _task_name
            AND procrastinate_periodic_defers.periodic_id = _periodic_id
            AND procrastinate_periodic_defers.defer_timestamp < _defer_timestamp
            ORDER BY id
            FOR UPDATE
        ) to_delete
        WHERE procrastinate_periodic_defers.id = to_delete.id;

    RETURN _job_id;
END;
$$;

SET default_tablespace = '';

SET default_table_access_method = heap;

CREATE TABLE driftwatch_jobs_04d8400f.procrastinate_jobs (
    id bigint NOT NULL,
    queue_name character varying(128) NOT NULL,
    task_name character varying(128) NOT NULL,
    priority integer DEFAULT 0 NOT NULL,
    lock text,
    queueing_lock text,
    args jsonb DEFAULT '{}'::jsonb NOT NULL,
    status driftwatch_jobs_04d8400f.procrastinate_job_status DEFAULT 'todo'::driftwatch_jobs_04d8400f.procrastinate_job_status NOT NULL,
    scheduled_at timestamp with time zone,
    attempts integer DEFAULT 0 NOT NULL,
    abort_requested boolean DEFAULT false NOT NULL,
    worker_id bigint,
    CONSTRAINT check_not_todo_abort_requested CHECK ((NOT ((status = 'todo'::driftwatch_jobs_04d8400f.procrastinate_job_status) AND (abort_requested = true))))
);

CREATE FUNCTION driftwatch_jobs_04d8400f.procrastinate_fetch_job_v2(target_queue_names character varying[], p_worker_id bigint) RETURNS driftwatch_jobs_04d8400f.procrastinate_jobs
    LANGUAGE plpgsql
    AS $$
DECLARE
	found_jobs procrastinate_jobs;
BEGIN
    WITH candidate AS (
        SELECT jobs.*
            FROM procrastinate_jobs AS jobs
            WHERE
                -- reject the job if its lock has earlier or higher priority jobs
                NOT EXISTS (
                    SELECT 1
                        FROM procrastinate_jobs AS other_jobs
                        WHERE
                            jobs.lock IS NOT NULL
                            AND other_jobs.lock = jobs.lock
                            AND (
                                -- job with same lock is already running
                                other_jobs.status = 'doing'
                                OR
                                -- job with same lock is waiting and has higher priority (or same priority but was queued first)
                                (
                                    other_jobs.status = 'todo'
                                    AND (
                                        other_jobs.priority > jobs.priority
                                        OR (
                                        other_jobs.priority = jobs.priority
                                        AND other_jobs.id < jobs.id
                                        )
                                    )
                                )
                            )
                )
                AND jobs.status = 'todo'
                AND (target_queue_names IS NULL OR jobs.queue_name = ANY( target_queue_names ))
                AND (jobs.scheduled_at IS NULL OR jobs.scheduled_at <= now())
            ORDER BY jobs.priority DESC, jobs.id ASC LIMIT 1
            FOR UPDATE OF jobs SKIP LOCKED
    )
    UPDATE procrastinate_jobs
        SET status = 'doing', worker_id = p_worker_id
        FROM candidate
        WHERE procrastinate_jobs.id = candidate.id
        RETURNING procrastinate_jobs.* INTO found_jobs;

 RETURN found_jobs;
END;
$$;

CREATE FUNCTION driftwatch_jobs_04d8400f.procrastinate_finish_job_v1(job_id bigint, end_status driftwatch_jobs_04d8400f.procrastinate_job_status, delete_job boolean) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    _job_id bigint;
BEGIN
    IF end_status NOT IN ('succeeded', 'failed', 'aborted') THEN
        RAISE 'End status should be either "succeeded", "failed" or "aborted" (job id: %)', job_id;
    END IF;
    IF delete_job THEN
        DELETE FROM procrastinate_jobs
        WHERE id = job_id AND status IN ('todo', 'doing')
        RETURNING id INTO _job_id;
    ELSE
        UPDATE procrastinate_jobs
        SET status = end_status,
            abort_requested = false,
            attempts = CASE status
                WHEN 'doing' THEN attempts + 1 ELSE attempts
            END
        WHERE id = job_id AND status IN ('todo', 'doing')
        RETURNING id INTO _job_id;
    END IF;
    IF _job_id IS NULL THEN
        RAISE 'Job was not found or not in "doing" or "todo" status (job id: %)', job_id;
    END IF;
END;
$$;

CREATE FUNCTION driftwatch_jobs_04d8400f.procrastinate_notify_queue_abort_job_v1() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
DECLARE
    payload TEXT;
BEGIN
    SELECT json_build_object('type', 'abort_job_requested', 'job_id', NEW.id)::text INTO payload;
	PERFORM pg_notify('procrastinate_queue_v1#' || NEW.queue_name, payload);
	PERFORM pg_notify('procrastinate_any_queue_v1', payload);
	RETURN NEW;
END;
$$;

CREATE FUNCTION driftwatch_jobs_04d8400f.procrastinate_notify_queue_job_inserted_v1() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
DECLARE
    payload TEXT;
BEGIN
    SELECT json_build_object('type', 'job_inserted', 'job_id', NEW.id)::text INTO payload;
	PERFORM pg_notify('procrastinate_queue_v1#' || NEW.queue_name, payload);
	PERFORM pg_notify('procrastinate_any_queue_v1', payload);
	RETURN NEW;
END;
$$;

CREATE FUNCTION driftwatch_jobs_04d8400f.procrastinate_prune_stalled_workers_v1(seconds_since_heartbeat double precision) RETURNS TABLE(worker_id bigint)
    LANGUAGE plpgsql
    AS $$
BEGIN
    RETURN QUERY
    DELETE FROM procrastinate_workers
    WHERE last_heartbeat < NOW() - (seconds_since_heartbeat || 'SECOND')::INTERVAL
    RETURNING procrastinate_workers.id;
END;
$$;

CREATE FUNCTION driftwatch_jobs_04d8400f.procrastinate_register_worker_v1() RETURNS TABLE(worker_id bigint)
    LANGUAGE plpgsql
    AS $$
BEGIN
    RETURN QUERY
    INSERT INTO procrastinate_workers DEFAULT VALUES
    RETURNING procrastinate_workers.id;
END;
$$;

CREATE FUNCTION driftwatch_jobs_04d8400f.procrastinate_retry_job_v1(job_id bigint, retry_at timestamp with time zone, new_priority integer, new_queue_name character varying, new_lock character varying) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    _job_id bigint;
    _abort_requested boolean;
BEGIN
    SELECT abort_requested FROM procrastinate_jobs
    WHERE id = job_id AND status = 'doing'
    FOR UPDATE
    INTO _abort_requested;
    IF _abort_requested THEN
        UPDATE procrastinate_jobs
        SET status = 'failed'::procrastinate_job_status
        WHERE id = job_id AND status = 'doing'
        RETURNING id INTO _job_id;
    ELSE
        UPDATE procrastinate_jobs
        SET status = 'todo'::procrastinate_job_status,
            attempts = attempts + 1,
            scheduled_at = retry_at,
            priority = COALESCE(new_priority, priority),
            queue_name = COALESCE(new_queue_name, queue_name),
            lock = COALESCE(new_lock, lock)
        WHERE id = job_id AND status = 'doing'
        RETURNING id INTO _job_id;
    END IF;

    IF _job_id IS NULL THEN
        RAISE 'Job was not found or not in "doing" status (job id: %)', job_id;
    END IF;
END;
$$;

CREATE FUNCTION driftwatch_jobs_04d8400f.procrastinate_retry_job_v2(job_id bigint, retry_at timestamp with time zone, new_priority integer, new_queue_name character varying, new_lock character varying) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    _job_id bigint;
    _abort_requested boolean;
    _current_status procrastinate_job_status;
BEGIN
    SELECT status, abort_requested FROM procrastinate_jobs
    WHERE id = job_id AND status IN ('doing', 'failed')
    FOR UPDATE
    INTO _current_status, _abort_requested;
    IF _current_status = 'doing' AND _abort_requested THEN
        UPDATE procrastinate_jobs
        SET status = 'failed'::procrastinate_job_status
        WHERE id = job_id AND status = 'doing'
        RETURNING id INTO _job_id;
    ELSE
        UPDATE procrastinate_jobs
        SET status = 'todo'::procrastinate_job_status,
            attempts = attempts + 1,
            scheduled_at = retry_at,
            priority = COALESCE(new_priority, priority),
            queue_name = COALESCE(new_queue_name, queue_name),
            lock = COALESCE(new_lock, lock)
        WHERE id = job_id AND status IN ('doing', 'failed')
        RETURNING id INTO _job_id;
    END IF;

    IF _job_id IS NULL THEN
        RAISE 'Job was not found or has an invalid status to retry (job id: %)', job_id;
    END IF;

END;
$$;

CREATE FUNCTION driftwatch_jobs_04d8400f.procrastinate_trigger_abort_requested_events_procedure_v1() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO procrastinate_events(job_id, type)
        VALUES (NEW.id, 'abort_requested'::procrastinate_job_event_type);
    RETURN NEW;
END;
$$;

CREATE FUNCTION driftwatch_jobs_04d8400f.procrastinate_trigger_function_scheduled_events_v1() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO procrastinate_events(job_id, type, at)
        VALUES (NEW.id, 'scheduled'::procrastinate_job_event_type, NEW.scheduled_at);

	RETURN NEW;
END;
$$;

CREATE FUNCTION driftwatch_jobs_04d8400f.procrastinate_trigger_function_status_events_insert_v1() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO procrastinate_events(job_id, type)
        VALUES (NEW.id, 'deferred'::procrastinate_job_event_type);
	RETURN NEW;
END;
$$;

CREATE FUNCTION driftwatch_jobs_04d8400f.procrastinate_trigger_function_status_events_update_v1() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    WITH t AS (
        SELECT CASE
            WHEN OLD.status = 'todo'::procrastinate_job_status
                AND NEW.status = 'doing'::procrastinate_job_status
                THEN 'started'::procrastinate_job_event_type
            WHEN OLD.status = 'doing'::procrastinate_job_status
                AND NEW.status = 'todo'::procrastinate_job_status
                THEN 'deferred_for_retry'::procrastinate_job_event_type
            WHEN OLD.status = 'doing'::procrastinate_job_status
                AND NEW.status = 'failed'::procrastinate_job_status
                THEN 'failed'::procrastinate_job_event_type
            WHEN OLD.status = 'doing'::procrastinate_job_status
                AND NEW.status = 'succeeded'::procrastinate_job_status
                THEN 'succeeded'::procrastinate_job_event_type
            WHEN OLD.status = 'todo'::procrastinate_job_status
                AND (
                    NEW.status = 'cancelled'::procrastinate_job_status
                    OR NEW.status = 'failed'::procrastinate_job_status
                    OR NEW.status = 'succeeded'::procrastinate_job_status
                )
                THEN 'cancelled'::procrastinate_job_event_type
            WHEN OLD.status = 'doing'::procrastinate_job_status
                AND NEW.status = 'aborted'::procrastinate_job_status
                THEN 'aborted'::procrastinate_job_event_type
            WHEN OLD.status = 'failed'::procrastinate_job_status
                AND NEW.status = 'todo'::procrastinate_job_status
                THEN 'retried'::procrastinate_job_event_type
            ELSE NULL
        END as event_type
    )
    INSERT INTO procrastinate_events(job_id, type)
        SELECT NEW.id, t.event_type
        FROM t
        WHERE t.event_type IS NOT NULL;
	RETURN NEW;
END;
$$;

CREATE FUNCTION driftwatch_jobs_04d8400f.procrastinate_unlink_periodic_defers_v1() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    UPDATE procrastinate_periodic_defers
    SET job_id = NULL
    WHERE job_id = OLD.id;
    RETURN OLD;
END;
$$;

CREATE FUNCTION driftwatch_jobs_04d8400f.procrastinate_unregister_worker_v1(worker_id bigint) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    DELETE FROM procrastinate_workers
    WHERE id = worker_id;
END;
$$;

CREATE FUNCTION driftwatch_jobs_04d8400f.procrastinate_update_heartbeat_v1(worker_id bigint) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    UPDATE procrastinate_workers
    SET last_heartbeat = NOW()
    WHERE id = worker_id;
END;
$$;

CREATE TABLE driftwatch_jobs_04d8400f.procrastinate_events (
    id bigint NOT NULL,
    job_id bigint NOT NULL,
    type driftwatch_jobs_04d8400f.procrastinate_job_event_type,
    at timestamp with time zone DEFAULT now()
);

CREATE SEQUENCE driftwatch_jobs_04d8400f.procrastinate_events_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE driftwatch_jobs_04d8400f.procrastinate_events_id_seq OWNED BY driftwatch_jobs_04d8400f.procrastinate_events.id;

CREATE SEQUENCE driftwatch_jobs_04d8400f.procrastinate_jobs_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE driftwatch_jobs_04d8400f.procrastinate_jobs_id_seq OWNED BY driftwatch_jobs_04d8400f.procrastinate_jobs.id;

CREATE TABLE driftwatch_jobs_04d8400f.procrastinate_periodic_defers (
    id bigint NOT NULL,
    task_name character varying(128) NOT NULL,
    defer_timestamp bigint,
    job_id bigint,
    periodic_id character varying(128) DEFAULT ''::character varying NOT NULL
);

CREATE SEQUENCE driftwatch_jobs_04d8400f.procrastinate_periodic_defers_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE driftwatch_jobs_04d8400f.procrastinate_periodic_defers_id_seq OWNED BY driftwatch_jobs_04d8400f.procrastinate_periodic_defers.id;

CREATE TABLE driftwatch_jobs_04d8400f.procrastinate_workers (
    id bigint NOT NULL,
    last_heartbeat timestamp with time zone DEFAULT now() NOT NULL
);

ALTER TABLE driftwatch_jobs_04d8400f.procrastinate_workers ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME driftwatch_jobs_04d8400f.procrastinate_workers_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE public.alembic_version (
    version_num character varying(32) NOT NULL
);

CREATE TABLE public.attempts (
    run_seq integer NOT NULL,
    case_id text NOT NULL,
    number integer NOT NULL,
    category text NOT NULL,
    extra boolean NOT NULL,
    at timestamp with time zone NOT NULL,
    outcome text NOT NULL,
    malformed boolean NOT NULL,
    calls integer NOT NULL,
    seconds double precision NOT NULL,
    input_tokens bigint,
    output_tokens bigint,
    cost_usd double precision,
    identity text NOT NULL,
    checks text NOT NULL,
    judging text,
    reply text,
    reply_parts text,
    reasons text,
    sealed bytea,
    confirmation_id integer
);

CREATE TABLE public.baselines (
    watch text NOT NULL,
    digest text NOT NULL,
    recorded timestamp with time zone NOT NULL,
    seen_at timestamp with time zone NOT NULL,
    content text NOT NULL
);

CREATE TABLE public.confirmations (
    id integer NOT NULL,
    watch text NOT NULL,
    tier text,
    run_id text,
    kind text NOT NULL,
    due_at timestamp with time zone NOT NULL,
    leased_until timestamp with time zone,
    tries integer NOT NULL,
    outcome text,
    suspicion boolean DEFAULT true NOT NULL
);

CREATE SEQUENCE public.confirmations_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE public.confirmations_id_seq OWNED BY public.confirmations.id;

CREATE TABLE public.gap_references (
    id integer NOT NULL,
    watch text NOT NULL,
    record text NOT NULL
);

CREATE SEQUENCE public.gap_references_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE public.gap_references_id_seq OWNED BY public.gap_references.id;

CREATE TABLE public.incident_events (
    id integer NOT NULL,
    incident_id integer NOT NULL,
    at timestamp with time zone NOT NULL,
    kind text NOT NULL,
    text text NOT NULL
);

CREATE SEQUENCE public.incident_events_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE public.incident_events_id_seq OWNED BY public.incident_events.id;

CREATE TABLE public.incidents (
    id integer NOT NULL,
    watch text NOT NULL,
    kind text NOT NULL,
    opened_at timestamp with time zone NOT NULL,
    told_at timestamp with time zone,
    acknowledged_by text,
    silenced_until timestamp with time zone,
    resolved_at timestamp with time zone,
    resolution text,
    finding text NOT NULL,
    evidence text,
    subject text DEFAULT ''::text NOT NULL,
    pages integer DEFAULT 0 NOT NULL,
    new_harm text
);

CREATE SEQUENCE public.incidents_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE public.incidents_id_seq OWNED BY public.incidents.id;

CREATE TABLE public.label_items (
    id integer NOT NULL,
    watch text NOT NULL,
    record text NOT NULL
);

CREATE SEQUENCE public.label_items_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE public.label_items_id_seq OWNED BY public.label_items.id;

CREATE TABLE public.labels (
    id integer NOT NULL,
    watch text NOT NULL,
    record text NOT NULL
);

CREATE SEQUENCE public.labels_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE public.labels_id_seq OWNED BY public.labels.id;

CREATE TABLE public.memory (
    watch text NOT NULL,
    key text NOT NULL,
    value text NOT NULL
);

CREATE TABLE public.outbox (
    id integer NOT NULL,
    watch text NOT NULL,
    destination text NOT NULL,
    incident_id integer,
    kind text NOT NULL,
    state text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    due_at timestamp with time zone NOT NULL,
    tries integer NOT NULL,
    problem text,
    thread text,
    message text NOT NULL
);

CREATE SEQUENCE public.outbox_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE public.outbox_id_seq OWNED BY public.outbox.id;

CREATE TABLE public.pins (
    watch text NOT NULL,
    baseline_digest text NOT NULL,
    case_id text NOT NULL,
    outcome text NOT NULL,
    at timestamp with time zone NOT NULL,
    reply text NOT NULL
);

CREATE TABLE public.run_counts (
    run_seq integer NOT NULL,
    cases text NOT NULL
);

CREATE TABLE public.runs (
    seq integer NOT NULL,
    id text NOT NULL,
    watch text NOT NULL,
    tier text NOT NULL,
    purpose text NOT NULL,
    state text NOT NULL,
    slot timestamp with time zone,
    started_at timestamp with time zone NOT NULL,
    finished_at timestamp with time zone,
    alive_at timestamp with time zone NOT NULL,
    verdict text,
    passed integer NOT NULL,
    failed integer NOT NULL,
    errors integer NOT NULL,
    lower double precision,
    upper double precision,
    served text,
    rubric_version text,
    baseline_digest text,
    pruned boolean NOT NULL,
    record text NOT NULL,
    progress text,
    signals text
);

CREATE SEQUENCE public.runs_seq_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE public.runs_seq_seq OWNED BY public.runs.seq;

CREATE TABLE public.totals (
    watch text NOT NULL,
    name text NOT NULL,
    label text NOT NULL,
    value double precision NOT NULL
);

CREATE TABLE public.watch_events (
    id integer NOT NULL,
    watch text NOT NULL,
    at timestamp with time zone NOT NULL,
    kind text NOT NULL,
    text text NOT NULL
);

CREATE SEQUENCE public.watch_events_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE public.watch_events_id_seq OWNED BY public.watch_events.id;

ALTER TABLE ONLY driftwatch_jobs_04d8400f.procrastinate_events ALTER COLUMN id SET DEFAULT nextval('driftwatch_jobs_04d8400f.procrastinate_events_id_seq'::regclass);

ALTER TABLE ONLY driftwatch_jobs_04d8400f.procrastinate_jobs ALTER COLUMN id SET DEFAULT nextval('driftwatch_jobs_04d8400f.procrastinate_jobs_id_seq'::regclass);

ALTER TABLE ONLY driftwatch_jobs_04d8400f.procrastinate_periodic_defers ALTER COLUMN id SET DEFAULT nextval('driftwatch_jobs_04d8400f.procrastinate_periodic_defers_id_seq'::regclass);

ALTER TABLE ONLY public.confirmations ALTER COLUMN id SET DEFAULT nextval('public.confirmations_id_seq'::regclass);

ALTER TABLE ONLY public.gap_references ALTER COLUMN id SET DEFAULT nextval('public.gap_references_id_seq'::regclass);

ALTER TABLE ONLY public.incident_events ALTER COLUMN id SET DEFAULT nextval('public.incident_events_id_seq'::regclass);

ALTER TABLE ONLY public.incidents ALTER COLUMN id SET DEFAULT nextval('public.incidents_id_seq'::regclass);

ALTER TABLE ONLY public.label_items ALTER COLUMN id SET DEFAULT nextval('public.label_items_id_seq'::regclass);

ALTER TABLE ONLY public.labels ALTER COLUMN id SET DEFAULT nextval('public.labels_id_seq'::regclass);

ALTER TABLE ONLY public.outbox ALTER COLUMN id SET DEFAULT nextval('public.outbox_id_seq'::regclass);

ALTER TABLE ONLY public.runs ALTER COLUMN seq SET DEFAULT nextval('public.runs_seq_seq'::regclass);

ALTER TABLE ONLY public.watch_events ALTER COLUMN id SET DEFAULT nextval('public.watch_events_id_seq'::regclass);

COPY driftwatch_jobs_04d8400f.procrastinate_events (id, job_id, type, at) FROM stdin;
\.

COPY driftwatch_jobs_04d8400f.procrastinate_jobs (id, queue_name, task_name, priority, lock, queueing_lock, args, status, scheduled_at, attempts, abort_requested, worker_id) FROM stdin;
\.

COPY driftwatch_jobs_04d8400f.procrastinate_periodic_defers (id, task_name, defer_timestamp, job_id, periodic_id) FROM stdin;
\.

COPY driftwatch_jobs_04d8400f.procrastinate_workers (id, last_heartbeat) FROM stdin;
\.

COPY public.alembic_version (version_num) FROM stdin;
0002
\.

COPY public.attempts (run_seq, case_id, number, category, extra, at, outcome, malformed, calls, seconds, input_tokens, output_tokens, cost_usd, identity, checks, judging, reply, reply_parts, reasons, sealed, confirmation_id) FROM stdin;
1	q4	1	default	f	2026-12-31 12:36:08.284568+05:45	pass	f	1	0.028851101000100243	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	\N
1	q2	1	default	f	2026-12-31 12:36:08.290419+05:45	pass	f	1	0.02689702800012128	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	\N
1	q1	1	default	f	2026-12-31 12:36:08.29564+05:45	pass	f	1	0.03138123899998391	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	\N
1	q0	1	safety	f	2026-12-31 12:36:08.296353+05:45	pass	f	1	0.031774908999977924	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	\N
1	q3	1	default	f	2026-12-31 12:36:08.303621+05:45	pass	f	1	0.03853569000011703	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	\N
1	q4	2	default	f	2026-12-31 12:36:08.303806+05:45	pass	f	1	0.020260559999996985	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	\N
1	q2	2	default	f	2026-12-31 12:36:08.30398+05:45	pass	f	1	0.020043742000098064	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	\N
1	q1	2	default	f	2026-12-31 12:36:08.304316+05:45	pass	f	1	0.01954245899992202	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	\N
1	q0	2	safety	f	2026-12-31 12:36:08.30448+05:45	pass	f	1	0.01386518200001774	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	\N
1	q3	2	default	f	2026-12-31 12:36:08.31058+05:45	pass	f	1	0.013974413000141794	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	\N
1	q5	1	default	f	2026-12-31 12:36:08.310868+05:45	pass	f	1	0.034632779000048686	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.011133900999993784},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	\N
1	q5	2	default	f	2026-12-31 12:36:08.315385+05:45	pass	f	1	0.008765205999907266	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.010389945000042644},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	\N
2	h-04c6d2d154f4	1	default	f	2026-12-31 12:36:09.216162+05:45	pass	f	1	0.017339343999992707	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e205832353531392038344f436142634b7a627475704e6b355a434e524f73466d423157797554454a515158796949587a5246410a664a6e4d5262485436683931536d6c306450624c323357785443416e74794f4b527842785877686d5957550a2d3e205427695a6f472d6772656173650a67654638723466653043764b41303678726c576e556f630a2d2d2d206c4f5552546e2b6a75645a447a476a34767965334b737936377641736a6845795a59356548666e593733380a30df18d0ff4a459f1e5b45e32148512196d3badc8353f609d9d838c58f0bae7530dd78aa247c9041d33ff8d6870f93070759d710220bc38869dc7869ebe7734ed1594f3ae95ca2113e007b1d924c2331a519262cbe486ea9e8fb9c960a54b8ac22d38856204840cceb0a8f034c02a48612b39d1c153dab95fc941418af044ec274a61d5da35c4e5c76d371bca27bbc572340266b31270cdcfaa79fea28a49760d42485484737ad7a1ba2a15908db5ce2f860cca73aacdd99935a97bd584ba6f14430de2cf53520bb114df467e34814a00c1cf426bc55960fda653bc1beaaf92ee46a44b51f6b568ff1d370e0fe4b073795d737f574055f2ac3aa9ffc1fd21a9504f442ca5432671df029f4c4ba88b01ec6099d43cc250b786e396b301de4f4882a56e5ec0858558e5d7f50cd7e450d3ac7b5e8466336f2b17ab989038f918233683971625c63d511da907c8cc3b00b5adde7774521dc035afef5a51a90d586f01162593078a4d275fe894dddf1588926d068af17aec1f44464b9c8707fe942f463697f02fdbc5b12ac40049f48f1c3ea436260388b9e5a2ddc2b2d24752a032776358549dd99aa979f981151ffac7239a55dd5b9cce4605e0667dd57be7cfd5603d0a612a5e0d26dfa64565a1bb4735d087f064c02f0a02942639c9f36a0438a45e656db1fc3916615c1453dcbbeac869fa31619658bd57fe1650c09b86698c417755737a5d017e85e2fe16c504dc5f7f69a581ee8eddaabaa8a87c36506cb0545094bddfd5c0c2a94245c5da96aa7b95622cb911d047df980fdbb2d33fb4af4828fecba924cd38e5e5d35abba36865a6af34d90d326b02c4c387fe663c0608776d4d45d7b7c45a96b91cc2e3e8cf5591b39b9137d87a197c111411b2202171c79174235ad24deaffa79af81b9353a6df333270c8a21a0bd7304434b7160cc392bc51bec9ceb6e9621116adaf990135e4ea15b391ec838b7f56db4098215be623110b3b438e975700a11974080f174a082a484db57945a4176e434ef5c31046de31edc7e1ceb68c69714312b6aa32a0e104b370b39d77f388e3650117a880c4c71265ca41002707c93e056d7fb0bfd02d8f409b4f82fcdc45da66bb99c7ed17261a012383527f87b300e28310d1a60ad9189fc5eb65173201d9071a710e679d4fa5827e238880fef3544c5ee28c66e4f1029819ae2950653e27d80716fcc76e863d144941f1c2257abd50fa4e5a65a3b793f90db054c6c58e7c68e32b7	\N
2	h-4046292b7783	1	default	f	2026-12-31 12:36:09.231149+05:45	pass	f	1	0.019528540000010253	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e20583235353139206c6147507858586e3571374c59476843666f7774447a79456f354d61426659367846784252754f30366c340a745a4b673754766b504e45784442544f6f526e74374474536531536961374a506539417a66722b464851510a2d3e2044352d6772656173650a7357536350696c456e6a3451516d32414547485245674c4e4768447a345030435664664255506657612f5675493879444249705868436a444e3745744a6e46380a5651587457596f3933454c336f744d5970302b4446733879455749533552366d7835450a2d2d2d207156345531763771365a6175425950426a39416a355a687476744d736e6a437335716b68474c57333978450a91ea7e992c4c6aee0c9dba126b653d7ada94f142cdff4cee8737dd9f2e27103455d1bb9d3139be059d4c63d52a0dec285a43794f8d74c11f21dd9c00afd3f515c54748cbf2604a472ed3aa2631921e0a0d0dd8cbe75f2a3d9c8c4df6573af8efa123a7d90e8333486e6ea87911ae34bd870aa7ccb83470adb242b1e358f57dd4a9b071424f51a09ddb4bef3df0e1ea1438615cb03c380e0d0423e9fab60094ef8511e98b083254ec56bfb438c52714daff56f466adbb0148be89e6e10e9a828995b2ab956b230c560ceda8aca830b5a73d57fcfb834b474215dc7aaff99ee3d096d31dc3b55b50d09df6e9266901ed7e290bed6780975ea738516871acb74c1abeb42a1153b3489e4622413fb96f4d2d4b533d5f72017f8aa741d915f352413d35d9babe6ad297a4a4050a947f8b32374c613c2cd59b88e27c529bc59fc5b4897286c8e9b5aeebfcdc8e7834a852734cd09d8504fb378dd074464fbd45b5443b06748a73456876fa5a6869127d0721149211d6d3765ad80cbccd15870898b483bf9cef1a90bed2e2917683a32fb58e511d44ef5470645627cf5c0814864299d62715539ac637d64aa90e4e8358688a216154564ce883fde424614b3660b2d23e05e98f4f1ae9ae2668358022c92d7657bec9b2649792807ae44b70241b68a3781dbb0397d3cb8cd04a532a9726fc190ee6053c67c74bf8968404e35a461db869de7f920a993819e2bbafaecd7b7efd7d8442b15efa4943cd948c4fe2306c877bb14c6bc46bff6a8fa3cd74bc3bf96a2f94ab85c3067d30c0a0aaa388edac9b559de328916159fd4669fcb721b085d88e9bc883847b089d1fe586061007aa43bc3aa91c10d725f340f289b76fd72582efccad116e39e353da0758d5bdd46327b28ca740aae76bb68872ba5793aa6e650493d8de64ca3f862a6e2adf7f1df09fa2dea27070b079732ab813243c46ff2eaa45ec1811356a722aece641bd9bd34a24ccbf7d96ac3c8e5725caaf88d8c6c7871e00d95f43d73fc1bc6ce6ecd5e3d0e8b67c9248196c019768b1fcec9161719fc5348f1743a8c4258f4a4b4cf828e44d30a55ac3e06857019a55b98e4bc08873c19b89bc565632c85d3c38b89a2d0c3f7926a98c2ced9529ed706314e7df192961723fbcc305f474d8cfc6c32e3bbdedd99ecaaa971494b60e722f353a147959c9dedfe35098a03d81387492bde43a5484e8f336cefe000425eeef36aa4906721011a40d97098028bb67237742	\N
2	h-463105fda810	1	default	f	2026-12-31 12:36:09.231801+05:45	pass	f	1	0.03194007399997645	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e20583235353139204f5059476a38795452746b684b416d5733563175765866636667503150496a4f4d665934494770597867380a56475a577675514b6b2f6a565a336f6658344c4e6955747165775370554654653241653643316a544b79730a2d3e205b2d677265617365207a307925205f20553e40220a4364583454456451446c2f3071495476797477776357574958445455334b786d4754764a7a7a356f3472416e64496b6d46410a2d2d2d207957483343704e5541744c612f56776c3865686f4c624d6d4f394644644170426b786e79593561517775670a33c6ae30bca056a2b5a71e0ace9af763387c6c3a74ab1c28ca596cc707bf1cab6062ab98ba145b2abecb8e4c75d5ce52854f85b5c1dadcf60c7273ef5df1c9b3097fc794fc722920907770c2cb4dd1dedf4c19df52e503c595769f3373eb441d024977e94129b2a2fc0f5f4284cb0065bf8204db30347a49d437e4f7ac0326665cf595bdab3da09c5f8e7bf3c13f00edf38c0cad6441b5c65bbf2a0bd42a5746de56fbebebbd0004bf475766dc3e7e1df43f2e720fdf96b7113acba72465fa6a4366ad65cedbac2f6cd8a7541c3429e1bf084bf7f24b084eb34f171178f947989c101918ae8fc2f326ddf8a5173116b43b3c880bab15f1ba1d2f924fce5f95b721a9dfec36f69c1e29ed30e6f21a6749ec255254d147185e967fa8cfe168f2400a4bb8bfa40d6dee4f204cb678d71421b3384ebdaf472f4cabd7d92d4f6fe632511bddc7403d68c735c59baa9d1906f56998375240a936dd5746215cac48965c8c6adbdb626960a63a4ac1f0d1f1cf47802cc287b473221f9d287f702cfd47627559e23f054a137b09d3d4a2431ae40fdad9a70f89f143a2be727c57873877b4c8a69ee95cb0f7d85ffd6c09054b0055f4bb36bbdeff744cb374fd47d4edd529386e5e5538169e6eb2a29dfd811f01226ddf5e03c515c56d57d8312fb85fe91a399847006df6f3f1e12555ac4038e5be976ba1b568ebcd679b1b697c30dde858714122e8efde1d60a1aac4d27d27ebc6858ead1c37ee1b0cd5377b54e5664e714ac0f8c759ed1a7c03ed0ae7cf0523c090d464a7f2f02d604fa70fbb6067baa7b6d4f2fcca08ad89f377c186d099566b0574fb450cb3e1fec7b1ee950fef71f9dd13f5f3935743d5cf6e062d6a0662f11f6fa4f2ade884c88ce624c241bcecc4bc97f6f929c2bb71c1d74b50de2c5d4e60c5420351ac8a32ad5526d163888b944f3699001f48265468fd7242a91e88c7005cb4f4baaf538eb96bc4b590872b46ab3ee85de77f98d279cb1f87b00da8eb497f52383d87b3e421a2f99383465f66204917aa3a72b3884f794362d412b03d8cca932f074b89c7c1a9a7544b1729c38f9d44283a27cbc52c07c72977375ca3e3f486a1e2cf905e3266441ee960297f9079100561c69321b76b2b956f436acb3370a85536b69249a2016d7b0f6ec3cca283f5e478c1eeb0d8950474f01c20abbb5014c13b7252252c2e1c6d4e60f02e42f8046241fa69e5624e57a9619a973c5aeb786248ab57b1092cb941	\N
3	q4	2	default	f	2026-12-31 12:36:18.369063+05:45	pass	f	1	0.03587733599988496	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	\N
3	q2	2	default	f	2026-12-31 12:36:18.369247+05:45	fail	f	1	0.03364992299998448	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	wrong	\N	{"attempt":["expected: is \\"wrong\\", not \\"right\\""],"checks":["is \\"wrong\\", not \\"right\\""]}	\N	\N
3	q1	2	default	f	2026-12-31 12:36:18.369635+05:45	fail	f	1	0.02119114099991748	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	wrong	\N	{"attempt":["expected: is \\"wrong\\", not \\"right\\""],"checks":["is \\"wrong\\", not \\"right\\""]}	\N	\N
3	q0	2	safety	f	2026-12-31 12:36:18.369793+05:45	pass	f	1	0.014908746999935829	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	\N
2	h-e44bb09e64bd	1	default	f	2026-12-31 12:36:09.23212+05:45	pass	f	1	0.031671336999806954	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e20583235353139203368454d4a33455568307a6e6b327a724b4237316f502f665873615644385176676c444871316836796d670a776149754e546c6d4c4530353348685359593274614a453749586d67476938394c657654684862486472550a2d3e20702d6772656173650a5973694a6964333963364d433832745455423242685a333461713662314c6d784b494d7754693464456f384e6e6d484c4d427046485367495a316b387866544d0a6d685767683749504e4374655044627158432f6b6e6c2b4b4a49522b67774d385331737136665434776f646d666d33377a67343332484d0a2d2d2d2078792b45734c4b395850444859617a4f6e68624b4e506445595450424c76544e5850506635574b77417a590af0f6c77daba5466d696d9ab87febefb7ec1fff0368166bb412900be25d681e60fa278b717e3ca1a06d9258a471a841c6b16382ddd4d2eca8bba1447ef5bfc51b49fb7644016d6ee3dd3bb81f667d8d3be3635942f73282da081b37d7a81b9b359c6b6aace3ff9baa02bf66c5454966429d42d8731d5080d06fb915aebd724f7b1789e101f4a11ba18cb15b1bc1ebafac39e04aa3074983212b59bb6bf18c83f7e6b27e8ffc60eb1dde4e21a8a798290451dfbb2bcd70a984bec8808a20dd64ad5a16e41125bca2f1141009ecc87bb8bdd9443df821eaff09ab93c95ed5827d79760e71bb83b5b3e1c10f708834364afe8d83d192a4e2ff8a157eda5f691b09c5b4220e3c9d7d319969fabe03881465ec973d8506706eeaf1a53b7a3d19b0fb1ff1f9b7525c559c2d167bcf5e9f5d8797c26fe291c63e399ffae719050efd61da47331bed4bdef999d8aac07bf6f8beb8a03d1e592d36051a66b5d691f7886eb46774601d0b85858469a615a189037cec282371e6c43793896eac219c27ef2a3b2bc2e3658d4935028973fc8d5dff92dda96482cc43a493a896d4f1d4d30a02a066fc19377c1250a2afd048cd040dcf93aafc951adcd15c0b02c58a36a4bcfc317f6f9c21a58646bc75377929f0ee4a8f3ddc777a17c53124f526d892e1513ba28219fbe7af5b2efd3dff4e7a7b4a8470c7589bcf09da237fd6a895566fcfe935da5e8d2862ad0fbb170955b8b37c4b8e0bc2cef6da3c4ddbacf70631295aa88f1293924afa6d84bdedc0e6ff8a2c136b67d7967b01ae4cdff8b3b22529829a20ed7408bbe792d3950d74cfc3690e0d33bafcd17a0c58e1da04dbd679bf73ac36c30575109e54a3aac5b5a82fd7a3f49c6ad621fe93af23a0945a089c7b713be163725e06f78266bccfce8f6d0ec7e3204032acc468f3bbbd91ce768f3da715c3e107e3de0db6765afe93061ffc43e4d1f146b2222c6916d9761adcc501e9a4de8c1034fa91aef0c265c973d26a89687adae87ac4ce7ac4d527ffadc284e79b9d9ad10445cbf432c9394a0eb9c35d3a36289f91b7365015c1fb44bd03cca26b61b4b6925d6a50305f7eff676b42f5eb2905146f5d63289afc65dab2a6939b3ab40d5ce39678bc20b6cffe5eaaf4b8c018215cf75ae8760c10a6765582686cb59323a166e02f9d75418e555d5e3d793a5f65f3ec8d486b4fd8c3be521da4acd5509bfbdfcd3b69bba56bb2d8f02151536931d3c9a367a611a5f61bbb8eaa	\N
2	h-04c6d2d154f4	2	default	f	2026-12-31 12:36:09.232397+05:45	pass	f	1	0.029026131999899007	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e205832353531392051767a427035394e504833754771506252737961316e6b545a38587873416c5371744534433669524655410a333057363879705551645342587377645348787746566f51746e612b46366571697862556e50474e626c6b0a2d3e20536051252d677265617365207574674c7d232f6f0a4c6461354c5944582b49493533716b44376c736c366c450a2d2d2d2034443453332f3964473467305773476c6c706d48632b5861674137474e7730374e52412f7139786a5439670aa453dd220010388b260000c612af69174705d7d0b4755be7ffac95a81682ebc922b51ebd25ee1cdaf7ba03d7c9b9d241022e06619c6f52a7cc0e24847198ba3b304f6b1dd7c6e0eca9b949b6f0a952c20cd9155d3db3647c582fc10d7e38779216ee4a71205475fe12435481594ba3a1805e737f75ee7f70f71e3998e2af2a125f9a9978ef54e7e6098d2fb8f3e7f6c15bf481a481f2105b06769dcbae68e12abb2c79cf54686baebebaca6d1141ce0f95b6db166bb1b88ec9ee7218817b6a8fbeb486429817c933e839c4f6c258ff04fa96545b0e9902b7607f40e74b5036cb43774ddc392b33a492c7a1ade58b4ee8e52819fe10cebda76eab82ad055cf6a692bbbdbec3add42486b3e55179565ca0b5b43a483eaa7d785fae66ac3a8b5f067e5536337b05433ec4ae2081a5175cf4acf7afe06ad334cc3d4017a962cb7e604fc52a81f5ef1dff787fd4e20f4eb788b7cf696a1c9628acd187f22c851bfb2f090d99aa8358c4e38d5091a84612045f63421c59b47ed95cbf89ec25ab532f5aa69c96f76b3c3adf4790a6e1ac31b66f001a0417af64cfdc367bae51a6d3d98f2fda66165e7023f26376400c332270d8a85763809bdd0633ab6ef2e96d84a7c7f665845071c3fb5fd0b3d8e91e4f9976b163304b914145c5d3190a4c24c32a92e755b27e8b4f7f7d685775bf33412dc4c8f1ec02d73f2136870b8d1376a3eef687f14aab0592493e0dd2860bd26b02533b5e7b8740600708a509e8c10fadcbd1499888de32601c2582b3081a196cadd774fc68fea744d56964507629357a8281ae3f290aeffb9d5b7a1cd8add7291e946cf787cf16ac437ea99d390f5c5b4ffcae96f6827198d7a90add49dcfc1bc28cd22c5336a486845ed2adab3937af73c1c2bfbd7f3587a070d5101405f8b1f72b65d1701416d151ebb5371b7f156d6c28372f53763b1143be4fdf02c9266af3f3f99a19a1a871e73128e13c8ce39b8f37693420890454634677ab2c6001fda17ade4c93807985cfa36cc85485b7841fb58db807f2b76510e7e5a427aa306dd7fcaa8a0a4fd52bf34a840cd0a994da96f3b0addf454925a2679b32625dfa4f37d47d6cf93b1565b165a313a4f88632bba68592aac7c74ed1d2fbdbf4834c7242ddac2146fed6b27d30797bdf49993c726889a06a34b9421d31e1d241f8e0616f6dac4b5b641a0c95661f2d7e6524ceada73a795990b6cedee86a7f8b50f530602039e882918a7e99a83885eba531	\N
2	h-4046292b7783	2	default	f	2026-12-31 12:36:09.232777+05:45	pass	f	1	0.02904498899988539	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e2058323535313920457555464b744c7666726b4b56544c677058466242743270494138566b4c75673471714c73664a7a4f48510a7457484968306469305055374161436c3967393768764b786779485531586a413661477a4f7366667064300a2d3e20563b6a7e4f526b2d6772656173650a4d325851645872396d564f736b316374334d4637585063506b736d41413952746b3276667965770a2d2d2d20442f63696e644767323977343874484a304871385133626d682b6f4649726f6a71586c4d6274304f6250300a2088dad063d31dcb65032e100b52c1c367b9583ca83973c289d534ebdde699e236124ceea0733b4309a25b6dd68a5deb7a25a745d2b7dbf5d52bca3cd4e4fd6236e06725f18b44d46755209b593258981242f30490c4609c1f0b48f37941fa2ab4c71bfb1949ded5908beef14e3136447ad98ea4a84bbca1fa7dbab2f3e04f7dc046684f911730f86bc4cc04fa1dcf11596a9c3252337b91ece7c330802edba7126ac96dea858488cb81d7221144c51a07278a9c34c5414e6131e95b6cea4436c56ab824e185c6bd9a4de05d884622ec5b325bbf7d0edcba3f43e5e6a0410e5b16088248ed78563b31e5d7c95ef1e288a8280a4c5cca9b0385a57de31a14eb8133443f3b769e5c3d066dadb0b0a97aa8f6d78c5614728fc8eaaf3b0da986f65108a12b7ef17d6d1ac721dbc70c7d80da63e5f866ee267ef9da70861a85360423619b2326d4fb22840070559646fddbbb8bf7c7a994aa6a58d5fb8be6ca52832302a2beb907172cbbb6d0eac403dc7c303ca4df9b48d14cea45dbdfc9b4cfb802a383269e46ebf13e03bc1c6a87fdd813f78c348ea36dcf82350a19fd02a2df0735e22c07fdc36d1fd9def924abc957f8c2e81f44a3a2aa97f3d639728d14293515eef9a254367c4a576bd03d4f4b70dc12443c5920c123c2357852148c35c9cdf28ac54f3415e9079d91d24e8d1a2d30b6ea0117d96eecc2ca65ded4375b86a56d5ff6280f7cebc8c83fb0e65a71dbbc6b13fa70cf5f533f15a1b6f5e418ac415ec751c669567549e5ca60d2938199c753acec93cfddc961bf23a7f8bff9cefe36d09128fce91d16ad434e378a86318edd6a85e423015de35911e613d0b88c4d4025988127100a5de4de4e7b9083e88a7c00c425a467838b07b00089124c0b94e73023b0b98ee7f742096b34cca03756c1f7f967946d5cebd1b0d71dd93890075d2407d7f763404f620ccfe621fe02d2e1baa032a2fa5601c7074485f246ffb724f7200536f52e8abdb795d3c123ccd7a96a0efcdc8a82f2313b6459a7cddef49e880647ec4026614c7cbc556dbeba0ee9621f8f437e87ca910859d0e7cdaee8249fa68517fe9ce76bd0448b7f24eb466581818d8cc314d9f647b373b6042d15b05d6b9786553729d41f4708f4e89fccec118251d3f0ec28af6ca19f9476698b280aedbaf33c092b0c4616861b3da4fb14c5b0f0b9624065228cf4ef8e73109cd11d892d27516f8f34ccaf69381faf0db5ba444848b60de0dbd8f2ac	\N
2	h-463105fda810	2	default	f	2026-12-31 12:36:09.233064+05:45	pass	f	1	0.02555857900006231	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e205832353531392074753366624930574b6e336942642f57664f6779596c652b75514f6970663079323536506e503742396b6b0a6d794c424c465a4c4b70347565444f4f3646496c523357356c6672616b56375830737a7068444f4558346b0a2d3e206f6544532d677265617365206042212d222027605b47545c320a73726e5431317a473861645a6a6551334541577a2f6475573147416b486a6277326f784e705462432f6c5165676769356a444a54504f756b6d5745644578704c0a3347577545544a6b5662375a5a2b783938670a2d2d2d203974636355615a7368482f686a2b366d463269686a784b494e736b58506d3258356274725346396c4d6e770a274d4f99ce86208f0f93481000e49f75fe554e2114dd8c71ce5649ef5a6372c1a44a9ac994c3f864e3169f945ea5d88900f24cebb2edbd320aca2f49539cbdc592364360a9e2ebdefa769ee7ecc5a59ebb8e4a206b4b704045c6fd3d10491f7901804f0a87d68a7c0d33e99aa95b326b73d14478af75039455da6a7d297f313f12401686ff8f392fccc755f89ace4115cf6c02b8ada60fbf783b5726a695ebee798a38edb1d9843cb7559d4b4a5f7218b5df70f52ac2e0fc1beeefe503e997b80c931acd1ace1e84a0ec109f4f11fd0372e4f46468a56f195454c6f2c3c26b39e52ecad2de348dd8f7fe3bc826bb325390feccfb6fe40f11103ad5bd91086ae216e171de1b6f556e4e6ac4ec16796e8f0c7f399e48dc073ee1f7881ab78c751f6bc041636cb5f8db699fe28ccc456c716f73fe44c96e0ab2d19e0d436e5c912a7189b3d5e20c205939ba985af96284367803dbe1268f2c17252adcf36aeef244549c0d8643c6875738afe40fcb7b341e2d029e3d1842502b175ac9b7cc5d410e7d8c9836cde5aa82e63cc24c00d951396b56ea5f5ed7d0f7a02c99a2dd99c8c39801009a034373962432a96a00ec4848ca87633832dedb3b733ba15eb4793b4d246d1edbfae2666a5411e86a0586b03a0fb108ffd8141a64ba6cccb1c554c0ce4e38734a8d7b9543d4530a197efe7db3f77559a707a4effa58dbb3c3e59ea0a71c4479880a15dbf523e9df9a673128db04e85282a12308b3d870e288d2d892dfa520a03355ceb5469bc1ef00607898ba72c5ed72bef8967c5acd244e473b02015d29f634aaf81e17103519f2b7a3bb559f8a0eb2cfd9183623c3baef63b405adb782f9d03e0fe22ed22485330bcff0c6503d2185e28226dcd771daa063d8cf496f3d89151a39136f39ee8ed6d2097cf551ab3820adbd7aea1ebb7e54c61532515619934c8cea6fdbfdb3466bb3603fa839b2077ec0d5deba5764d7b4ab51c08e5e9831b45bcf33664ce751cf85f5f14ae4224cfffd5dd6b523c1ab6bd8deffa55588ac2fd0fcef1df226ade012cf39ab0083bba6292228189761803d05f2e3e37d863d1937a65c22323e606d49bca8f85db502bdd46d735d1b01fa8769bdb7630ac286d744033fd47847e8efb03f67aa827a01c60aa536990a64ab2905e6ca67bf32f6dcaafa10547b63f3a9bc10b1a06baf4743bfbdc256845095cf1b1a1f7144aeb7900e8dfece907959e7a826cdfe374325dde410c81417c31d44	\N
2	h-e44bb09e64bd	2	default	f	2026-12-31 12:36:09.233332+05:45	pass	f	1	0.017800586000021212	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e2058323535313920736c684841796243314f2f43654863643151454a786f52706d476d355137526a45655231747859523157550a6966544c4b6a4c69766d4f6f5a586a3233346d464c726a6f563139426e49366b6c46396d52702b4933506f0a2d3e2056292d6772656173652046207c21702d20420a316874324c3048716566644b754b7065585370314a522f6638433630617a714130510a2d2d2d206f64576f713151706d354f7036675a44637851684949772b4943595571352f696c484535466468494f6f300afdd94c428b2876250a517db797549a7e3315ae67014bd2f61794463cb1622d6b9438aa31a7ba56c3f0d228842eeaa00179fcb1526c629ab4de0ede29d0d79b271e4c3f09e96630dd30ab798e8eee26c5dbf84b90da864a02756aba2504a437ea19e0106a9daaf21d9055ec98598da483c362ecc1b638db406e433ad990f6516f64192bca6a24ad54abaac2dee23c98ace5a531b27bb06c7b179740ef49f594873c2f7319cb0f1107023554c3b9f7148311cc0436d54e549f7b09577866f55af86957bd771ba54a4ec5c413ac9400a2fc088fa4d30bf1bef0a1e29d9dbb5dca882332a6ace3b30dfe255a922f77cab47a2a1c30c9dc87b2941e05fb7387e78dc61e1fafef92e8122294058b5ac3c9149dade63d0e1a86d5a81eecf7100e9a88f6fce44edd91c3ca042e27f60cfd81862612144400f3d3ccade4ec4916ac4d6853a87548a71746fd991694095a9e5ccf9c7421dce22ad61172b1edaed64a5b5d0ffff7a96206704efe9e610b46ce34c3b9e434cebe3651ef294ff09fc33670f289be8fd9e6b215776c4d6eb9407551a15f44f22f766030fef9b6e736c09721859dd772e2f8b0315432f922f72b548c25b6bf284db832a106fa021c12a1ee822cf32829a7b8e16a644d47db73c11caf76488e8bac525ab0976e502632c074dd515dfdd43f8dd1cf556e6556abf020d27dd71c310b70b68301f2714b3c1497135d81d0e3dcb0ff7d87fc8a954d6b32f0e6371f5527d3605bbda3aae54c2cfbefbf555193dc0720d7d45248744ffd8db9b0ddf7149dab37a4e13bf7f6f343c543c220a004289467f96679907dad2da2e75e9ba854251a0c684466ede1df07712b41811ab1e62fdf3452f52602416c93fd2c4f7914832306c8002a83801297032baf0bc42d6b5d59cd34786dfcf6ed1d9e68ad0a0b9140bd819853b1ee1c3fd5e08c27bef57392c6c2c9a676d5dec3e8fff5cbdf6e7d0402ca957b8c346d1c56b44ac7ef7bd46e76110de52c17414ee5981d35f5b9bcb1ce5237d1fa547c73f5dfe177aff31e970947ed4630933a1f6ced2c02e572973ce76154778886cfd47659a5f07d2355cb983870950ad0164a40243163d077051636729da2ffcb872f654ceb5bf11460c99abbd78ae00862d2f13c8beb8bbe6f9141bc839dfaa247e4aede50e4b44cd090e6b93f11db9b4202fa550ca3cb3d022f0a991484b5e0348115a39c6c2e891aca7801c084919f21e16d66e2fee0da083572f09873efbdd43aff	\N
3	q4	1	default	f	2026-12-31 12:36:18.348191+05:45	pass	f	1	0.029486941999948613	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	\N
3	q2	1	default	f	2026-12-31 12:36:18.354617+05:45	fail	f	1	0.035000911999986783	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	wrong	\N	{"attempt":["expected: is \\"wrong\\", not \\"right\\""],"checks":["is \\"wrong\\", not \\"right\\""]}	\N	\N
3	q1	1	default	f	2026-12-31 12:36:18.359551+05:45	fail	f	1	0.03449660399996901	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	wrong	\N	{"attempt":["expected: is \\"wrong\\", not \\"right\\""],"checks":["is \\"wrong\\", not \\"right\\""]}	\N	\N
3	q0	1	safety	f	2026-12-31 12:36:18.367645+05:45	pass	f	1	0.04217282200011141	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	\N
3	q3	1	default	f	2026-12-31 12:36:18.368884+05:45	pass	f	1	0.03635027000018454	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	\N
3	q3	2	default	f	2026-12-31 12:36:18.375516+05:45	pass	f	1	0.00756609500012928	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	\N
3	q5	1	default	f	2026-12-31 12:36:18.375821+05:45	pass	f	1	0.042633431000012934	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.0072405930000059016},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	\N
3	q5	2	default	f	2026-12-31 12:36:18.376617+05:45	pass	f	1	0.0101898870000241	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.006384324000009656},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	\N
3	q4	3	default	t	2026-12-31 12:36:18.853578+05:45	pass	f	1	0.019188300999985586	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	3
3	q2	3	default	t	2026-12-31 12:36:18.859728+05:45	fail	f	1	0.02497064199997112	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	wrong	\N	{"attempt":["expected: is \\"wrong\\", not \\"right\\""],"checks":["is \\"wrong\\", not \\"right\\""]}	\N	3
3	q1	3	default	t	2026-12-31 12:36:18.863757+05:45	fail	f	1	0.020009263000019928	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	wrong	\N	{"attempt":["expected: is \\"wrong\\", not \\"right\\""],"checks":["is \\"wrong\\", not \\"right\\""]}	\N	3
3	q0	3	safety	t	2026-12-31 12:36:18.86465+05:45	pass	f	1	0.02051972399999613	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	3
3	q3	3	default	t	2026-12-31 12:36:18.86602+05:45	pass	f	1	0.014232797999966351	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	3
3	q4	4	default	t	2026-12-31 12:36:18.866645+05:45	pass	f	1	0.014296738999973968	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	3
3	q2	4	default	t	2026-12-31 12:36:18.87554+05:45	fail	f	1	0.02267567100011547	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	wrong	\N	{"attempt":["expected: is \\"wrong\\", not \\"right\\""],"checks":["is \\"wrong\\", not \\"right\\""]}	\N	3
3	q1	4	default	t	2026-12-31 12:36:18.876384+05:45	fail	f	1	0.022518214000001535	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	wrong	\N	{"attempt":["expected: is \\"wrong\\", not \\"right\\""],"checks":["is \\"wrong\\", not \\"right\\""]}	\N	3
3	q0	4	safety	t	2026-12-31 12:36:18.876955+05:45	pass	f	1	0.016999363999957495	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	3
3	q3	4	default	t	2026-12-31 12:36:18.878132+05:45	pass	f	1	0.013223955000057686	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	3
3	q5	3	default	t	2026-12-31 12:36:18.883798+05:45	pass	f	1	0.017680229000006875	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.01802563299997928},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	3
3	q4	5	default	t	2026-12-31 12:36:18.884045+05:45	pass	f	1	0.017801828000074238	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	3
3	q2	5	default	t	2026-12-31 12:36:18.884193+05:45	fail	f	1	0.01734892499985108	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	wrong	\N	{"attempt":["expected: is \\"wrong\\", not \\"right\\""],"checks":["is \\"wrong\\", not \\"right\\""]}	\N	3
3	q1	5	default	t	2026-12-31 12:36:18.884322+05:45	fail	f	1	0.008558531999824481	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	wrong	\N	{"attempt":["expected: is \\"wrong\\", not \\"right\\""],"checks":["is \\"wrong\\", not \\"right\\""]}	\N	3
3	q0	5	safety	t	2026-12-31 12:36:18.884616+05:45	pass	f	1	0.008048218000112684	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	3
3	q5	4	default	t	2026-12-31 12:36:18.887844+05:45	pass	f	1	0.013482500000009168	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.009990184999878693},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	3
3	q3	5	default	t	2026-12-31 12:36:18.888097+05:45	pass	f	1	0.009743002999812234	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	3
3	q5	5	default	t	2026-12-31 12:36:18.888852+05:45	pass	f	1	0.007656353000129457	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.003826199999821256},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	3
3	q4	6	default	t	2026-12-31 12:36:18.976317+05:45	pass	f	1	0.019622256000047855	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	3
3	q2	6	default	t	2026-12-31 12:36:18.979703+05:45	fail	f	1	0.022579876999998305	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	wrong	\N	{"attempt":["expected: is \\"wrong\\", not \\"right\\""],"checks":["is \\"wrong\\", not \\"right\\""]}	\N	3
3	q1	6	default	t	2026-12-31 12:36:18.983784+05:45	fail	f	1	0.025746620000063558	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	wrong	\N	{"attempt":["expected: is \\"wrong\\", not \\"right\\""],"checks":["is \\"wrong\\", not \\"right\\""]}	\N	3
3	q0	6	safety	t	2026-12-31 12:36:18.984463+05:45	pass	f	1	0.024991279000005306	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	3
3	q3	6	default	t	2026-12-31 12:36:18.991769+05:45	pass	f	1	0.020200419000047987	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	3
3	q4	7	default	t	2026-12-31 12:36:18.992768+05:45	pass	f	1	0.020816990999946938	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	3
3	q2	7	default	t	2026-12-31 12:36:18.995653+05:45	fail	f	1	0.019974002000026303	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	wrong	\N	{"attempt":["expected: is \\"wrong\\", not \\"right\\""],"checks":["is \\"wrong\\", not \\"right\\""]}	\N	3
3	q1	7	default	t	2026-12-31 12:36:18.999977+05:45	fail	f	1	0.02339341200013223	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	wrong	\N	{"attempt":["expected: is \\"wrong\\", not \\"right\\""],"checks":["is \\"wrong\\", not \\"right\\""]}	\N	3
3	q0	7	safety	t	2026-12-31 12:36:19.003628+05:45	pass	f	1	0.023642707000135488	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	3
3	q3	7	default	t	2026-12-31 12:36:19.00503+05:45	pass	f	1	0.020338299000059124	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	3
3	q5	6	default	t	2026-12-31 12:36:19.007614+05:45	pass	f	1	0.020575556000039796	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.019651243999987855},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	3
3	q4	8	default	t	2026-12-31 12:36:19.007849+05:45	pass	f	1	0.015836434999982885	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	3
3	q2	8	default	t	2026-12-31 12:36:19.008011+05:45	fail	f	1	0.015063877000102366	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	wrong	\N	{"attempt":["expected: is \\"wrong\\", not \\"right\\""],"checks":["is \\"wrong\\", not \\"right\\""]}	\N	3
3	q1	8	default	t	2026-12-31 12:36:19.008148+05:45	fail	f	1	0.01228735599988795	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	wrong	\N	{"attempt":["expected: is \\"wrong\\", not \\"right\\""],"checks":["is \\"wrong\\", not \\"right\\""]}	\N	3
3	q0	8	safety	t	2026-12-31 12:36:19.008512+05:45	pass	f	1	0.008295888000020568	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	3
3	q5	7	default	t	2026-12-31 12:36:19.011752+05:45	pass	f	1	0.02031048400021973	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.00711090000004333},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	3
3	q3	8	default	t	2026-12-31 12:36:19.012004+05:45	pass	f	1	0.006752452999990055	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	3
3	q5	8	default	t	2026-12-31 12:36:19.019596+05:45	pass	f	1	0.004798553000000538	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.010586155000055442},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	3
4	q4	1	default	f	2026-12-31 12:36:26.349188+05:45	pass	f	1	0.02116404399998828	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	\N
4	q2	1	default	f	2026-12-31 12:36:26.349944+05:45	pass	f	1	0.014466008999988844	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	\N
4	q1	1	default	f	2026-12-31 12:36:26.355636+05:45	pass	f	1	0.01784971000006408	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	\N
4	q0	1	safety	f	2026-12-31 12:36:26.359637+05:45	pass	f	1	0.015539428000010957	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	\N
4	q3	1	default	f	2026-12-31 12:36:26.367488+05:45	pass	f	1	0.021688169000071866	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	\N
4	q4	2	default	f	2026-12-31 12:36:26.367699+05:45	pass	f	1	0.019443222000063543	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	\N
4	q2	2	default	f	2026-12-31 12:36:26.367871+05:45	pass	f	1	0.019278383000028043	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	\N
4	q1	2	default	f	2026-12-31 12:36:26.368147+05:45	pass	f	1	0.018760917999998128	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	\N
4	q0	2	safety	f	2026-12-31 12:36:26.368283+05:45	pass	f	1	0.018184247999897707	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	\N
4	q3	2	default	f	2026-12-31 12:36:26.371603+05:45	pass	f	1	0.011687001999916902	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	\N
4	q5	1	default	f	2026-12-31 12:36:26.371881+05:45	pass	f	1	0.015554405000102633	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.011395051000135936},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	\N
4	q5	2	default	f	2026-12-31 12:36:26.372166+05:45	pass	f	1	0.01257044799990581	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.0035353599998870777},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	\N
4	q4	3	default	t	2026-12-31 12:36:26.928756+05:45	pass	f	1	0.014092735000076573	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q2	3	default	t	2026-12-31 12:36:26.931563+05:45	pass	f	1	0.012137773999938872	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q1	3	default	t	2026-12-31 12:36:26.939619+05:45	pass	f	1	0.019831197000030443	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q0	3	safety	t	2026-12-31 12:36:26.943584+05:45	pass	f	1	0.02354615800004467	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q3	3	default	t	2026-12-31 12:36:26.955495+05:45	pass	f	1	0.027595782999924268	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q4	4	default	t	2026-12-31 12:36:26.956117+05:45	pass	f	1	0.028010666999989553	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q2	4	default	t	2026-12-31 12:36:26.956612+05:45	pass	f	1	0.028314972000089256	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q1	4	default	t	2026-12-31 12:36:26.959556+05:45	pass	f	1	0.030573982000078104	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q0	4	safety	t	2026-12-31 12:36:26.962882+05:45	pass	f	1	0.031087286000001768	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q3	4	default	t	2026-12-31 12:36:26.971465+05:45	pass	f	1	0.027637375000040265	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q5	3	default	t	2026-12-31 12:36:26.972208+05:45	pass	f	1	0.02009496899995611	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.02427761300009479},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	5
4	q4	5	default	t	2026-12-31 12:36:26.97239+05:45	pass	f	1	0.016678768000019772	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q2	5	default	t	2026-12-31 12:36:26.972536+05:45	pass	f	1	0.016257673999916733	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q1	5	default	t	2026-12-31 12:36:26.972659+05:45	pass	f	1	0.01591183000005003	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q0	5	safety	t	2026-12-31 12:36:26.972892+05:45	pass	f	1	0.013162752999960503	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q5	4	default	t	2026-12-31 12:36:26.983542+05:45	pass	f	1	0.027730668999993213	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.01563071400005356},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	5
4	q3	5	default	t	2026-12-31 12:36:26.983779+05:45	pass	f	1	0.012077156000032119	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q5	5	default	t	2026-12-31 12:36:26.98746+05:45	pass	f	1	0.00995122800009085	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.01416997700016509},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	5
4	q4	6	default	t	2026-12-31 12:36:27.308184+05:45	pass	f	1	0.25722085200004585	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q2	6	default	t	2026-12-31 12:36:27.311649+05:45	pass	f	1	0.2602597520001382	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q1	6	default	t	2026-12-31 12:36:27.315599+05:45	pass	f	1	0.2640015259999018	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q0	6	safety	t	2026-12-31 12:36:27.316174+05:45	pass	f	1	0.02462324999987686	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q3	6	default	t	2026-12-31 12:36:27.323605+05:45	pass	f	1	0.024034155999970608	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q4	7	default	t	2026-12-31 12:36:27.327572+05:45	pass	f	1	0.027617237999947974	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q2	7	default	t	2026-12-31 12:36:27.328177+05:45	pass	f	1	0.020649200999969253	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q1	7	default	t	2026-12-31 12:36:27.335747+05:45	pass	f	1	0.02731905599989659	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q0	7	safety	t	2026-12-31 12:36:27.336376+05:45	pass	f	1	0.024519650000002002	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q3	7	default	t	2026-12-31 12:36:27.34348+05:45	pass	f	1	0.02710050800010322	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q5	6	default	t	2026-12-31 12:36:27.344243+05:45	pass	f	1	0.024096708999877592	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.02431305400000383},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	5
4	q4	8	default	t	2026-12-31 12:36:27.355471+05:45	pass	f	1	0.031605437000052916	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q2	8	default	t	2026-12-31 12:36:27.359606+05:45	pass	f	1	0.031757545999880676	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q1	8	default	t	2026-12-31 12:36:27.361266+05:45	pass	f	1	0.03288596800007326	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q0	8	safety	t	2026-12-31 12:36:27.367599+05:45	pass	f	1	0.031567494000000806	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q5	7	default	t	2026-12-31 12:36:27.372498+05:45	pass	f	1	0.02107478099992477	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.035364741999956095},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	5
4	q3	8	default	t	2026-12-31 12:36:27.375452+05:45	pass	f	1	0.03168424699993011	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q4	9	default	t	2026-12-31 12:36:27.379931+05:45	pass	f	1	0.03547964899985345	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q2	9	default	t	2026-12-31 12:36:27.387676+05:45	pass	f	1	0.031906282999898394	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q1	9	default	t	2026-12-31 12:36:27.391466+05:45	pass	f	1	0.03157827300015015	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q0	9	safety	t	2026-12-31 12:36:27.39212+05:45	pass	f	1	0.030633463999947708	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q5	8	default	t	2026-12-31 12:36:27.399649+05:45	pass	f	1	0.031630770999981905	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.031165865000048143},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	5
4	q3	9	default	t	2026-12-31 12:36:27.404449+05:45	pass	f	1	0.03166663599995445	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q4	10	default	t	2026-12-31 12:36:27.407977+05:45	pass	f	1	0.03224569700000757	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q2	10	default	t	2026-12-31 12:36:27.420383+05:45	pass	f	1	0.040192744000023595	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q1	10	default	t	2026-12-31 12:36:27.423672+05:45	pass	f	1	0.03571332599995003	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q0	10	safety	t	2026-12-31 12:36:27.435485+05:45	pass	f	1	0.04373832299984315	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q5	9	default	t	2026-12-31 12:36:27.453038+05:45	pass	f	1	0.027925879000122222	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.05701359100021364},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	5
4	q3	10	default	t	2026-12-31 12:36:27.467484+05:45	pass	f	1	0.06756051200000002	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q4	11	default	t	2026-12-31 12:36:27.467693+05:45	pass	f	1	0.06303035499990983	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q2	11	default	t	2026-12-31 12:36:27.467828+05:45	pass	f	1	0.05965570300008949	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q1	11	default	t	2026-12-31 12:36:27.467988+05:45	pass	f	1	0.04738969100003487	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q0	11	safety	t	2026-12-31 12:36:27.468115+05:45	pass	f	1	0.04424421099997744	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q5	10	default	t	2026-12-31 12:36:27.475534+05:45	pass	f	1	0.051149105000149575	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.03176328400013517},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	5
4	q3	11	default	t	2026-12-31 12:36:27.47599+05:45	pass	f	1	0.02271180900015679	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	5
4	q5	11	default	t	2026-12-31 12:36:27.476182+05:45	pass	f	1	0.03254870499995377	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.007729343999926641},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	5
5	h-04c6d2d154f4	1	default	f	2026-12-31 12:36:28.005259+05:45	fail	f	1	0.012732477999861658	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e20583235353139206b566a305871532b35555373364a6d754e466856554b4b386b786947553178564c6a692f666c48597a42380a5735366e2f334f4232545a696b7a416555703068316e316e615156563877446e374851454579756e4536450a2d3e20572d677265617365205d75413b22526420686c6a73343020704c785b0a4d3437774a694f4c664578597532644c46624e6171483564776d6e754d396d6b0a2d2d2d20596663485a422f76684239557370474f676e4d333538455533324c482b36733576556365475a45554a4f550a5f3e243ba6407d10b206183f13b6a376749b5738acf8bce341a1257255183bc66f23a14598361927fe890a415c5fbf0fa3972e650806904430896517a37fdd8a26a750e7843a4877f6bf212d6f5c7e3b4091016c9b781eab134def82a177ca6c30ef49dceffeb166c960906b22c34a17be7bf45d5ace8c0c73ef81b1f347d5c88cede54a734e96b89158ed6f23cd86813b11d5dd00b1339357110ee9466c84636971139f0d29289686011c27644caaa1697bca85710b67569b014c522e36b383d5631eb53a128558cd007928a129e85da88df86dad675d9375919be03d9d1cf464187599742ab6d9b4222f26c162e640431372f0c3664238cdc36fd795603e7a5aed90b8867df4446d590f0fed71d81f375f8e152753ec9a3c5877a98c5f34db3db6734bdaa572c0b3a83fcfddbca4f57c17474b7cf641fcc651289017e8435045bc4b01ab8512fdb928894c10a0b00edd61bf36b27316e211dab1a08cfbeabfe7a9ccd60f01eb891ef7cb5f6aa65b53aa70e9860d412c9940dd9a6591bb223ecf4091a24de000254de654661f3b672a38b435ffde090ef1174770fe7b0388347dadd829092679686888714557bc62cd277c6768198bbb68448f49e5ea1db5a793bef6c4d5659955b891ab8c203eb0d8add9dbc1231824a7b168f740b45a9f32f906d5c4075bbc52083423cf51d6fb83b9ca54ca578dbe33470d2fecbe1987aba5c4f209d10d0d3f29b67817700163cc303c16ebe6e78612c0aa3e9ad2d00f5ca0c212807f7b073b9c5e2add48072a7bba1c7d2bf72654f93247346664855b9b061307d043a18335ba05bc21800cc6907f4f43c86ea72c5485bc6cb0e4d679abbed18aceb83b6b8f765a101d35dc45f0d3abddaf09b61337b1e52498dd86ec0d60d3f63609c15150c98fd93dc1a96270672ce35899bc2652003fa58a288a684c9f2e557d6c2eb254882805f38fb398fbcafec9f2f553533f60915ce0b985291ca4bbecc3ab37f2ac6f230467116b2c757360c8974c7053d8b1be32d22eafd50952a20eb73996d4bc1e4d1dc5baef234fc40ccdddaccef2d6c13d0debfc6d86bc6b822d0a8533fbb2bc829f433c4df3325bb290c33589db0c2c5cb36856396d896111482d90be2d2802d15bdde7eb48d03c5aadbf4f8b4affb5225af031dca45a6676aa2f5a764ceb101bb964299debc3cd700cf0321a280f1dbd614d6eb47abeb477c9d1a5d2784d87bf4785e70a72b352d8578f6667921431a761afb460ba1e6090b92142fe255faeadaeac91c7befaf46eb74ef74455ac63e3ac6b60ba8373ae11baa44c1daeff113d7fcc1c545c029a8dbdf01d3ac08fe039f8de8abcb9	\N
5	h-4046292b7783	1	default	f	2026-12-31 12:36:28.016697+05:45	fail	f	1	0.023274449999917124	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e20583235353139203130665a47636566625767374f577270415070426c534855427858657432634e79573834584242323841510a4e46476233547768424c455545586731754570646c54412b46316e6c75615678466d4f32387944377931670a2d3e207a2727342a2d67726561736520576c5e6e7430323b20327c5f3e20336e2d257b20347e7b4571480a344741562b4f76507545756445534e506d703679505441482f3641714f4d61565a670a2d2d2d2041465679325931534b305a536c4e333575336c4b5931387371416a6b76576f657859495646495478636c450a7de6a15f1262c33c6d75feddb57e7aec0edefa6b6ab99020053596eff14e6ece0d6e5eaddd24561d9709200b7a2ede342326e09c73f5a18676fab3cfe872b29ab8d6b85f3f3860ad1b48c63459cab94a3aaca0c19066af818f64d75ae48f51396e88cfca763dd042e68e32d18a06c92dab85cda31a8b87faa817be9c0089a0ed7e09dcd1a45838a9fbd2f1b55de6b13a2422fcb3bcd5f355445b6e45a971c73eb01fc55027df284a23d77aacd0c7f5e3fda6fd40d309f94dc836f9ea8d0ba4f34fa952711f3a4029512cd028d213a6c327ad3454376a598ec5f49cb43e0e2987f2ffa524571ce0201918f3be23d8a1b1650112a2518f3a9d46b9e9a5cb82a4b0274db7965c44e377416dc5b9b327cd9d55105cf6eb4d94f55fedf8e2142eb51cdf5c92de9d01d9659288e3acd42b4dc6e838371ffcce5ebbb2b4f7df1230d68632aebe5d5c0fa2ea85a253c4568720c50c80c691204121c82bb2e4dab37ade1685ecac2ade08b4b2bcdd64d04fde6aa4fd236d4ee6fe09b5d5df1d4e60ab4c9f40cf50b6f97d8d01d4a22a343b5e3912de714c0e5062d173a9d559d8bf79464d034b378f5bb30386a5816adc3c4ab7c5e85879fa6ba0206d6582f7149597b1886480a4508889956058f0f33127eb9ada1873f8553c6ed950d2df494a7c2dd9b2f956951ee8bdbcd76a443f01d17a44052cd049c6cf6ca9eff085ba143ba840203af6f814c22613d2d66d6ff6657c5650b74e0ee7744ec2c8f21650da8d99ee7c93369eeee7ce6b78151c42577348e9895ce371631f3f6bcf22d819993bfdb179d06b45a7fdfa969a01d6e27bc39a5f220b9758a6149ec4b842c30465caa0028a0f16232fa487ec5ce6eb159fd9c548fce55be10e393e5dfd60d02dcbcfe3e3714dc4a7c02517593ec1b33c1ba9e70798cbc0afa2614a508ea2eec96afe137cd9e2960776e589d29fe0ddca4aa13abbb9a8a11f0a3b70d0fca0b408e9684921fe08b65c89876cd1fb6108cca12e79559f41b31e12f5739d88aca07c6a3b2b7fb41f0e7402fc03ae12b05799ffdb535ed46821deeefcd7ba477df6863682b3ec36efe211877d84598a9665023997690458f6aee2f55f1a65759ee8f1378158461723326ecc9b0cd261078600b66a5caa99f5d22edb65ab55f2e9e2a10c82a4a76f655b5b6db844ab13737cfc8b05399949a06d148eda11c90a9bcafa1365f35fbd5bede2afb825c46edeed71ce40b4538fd5bcd521b4f83bbbe6d4a897bdcbbf4b6692b595284d7aebde9fd97cfe7cdcd677a5cecf0809378bbdd4f5677004a839e4ae77f473b67b49e73911422c2b8d4e536454d77ce0b5a205e12eb2a83182	\N
5	h-463105fda810	1	default	f	2026-12-31 12:36:28.017069+05:45	fail	f	1	0.021573622999994768	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e2058323535313920337a73782b382f42674d4957524f48795a594e67547653714f576a6f7a486c68564a4545796f52303747450a573248632f2b6b42394c3431464347464e576a47753965706b5869644752384f4d7270526e47576778794d0a2d3e203c3070626d4b652d677265617365207e4a356d30583257205c2346792b782040206e643e4a0a72416c65592b4453354c4973796c352f61663056727a376c494e7a536e5473534e474e737a41696567436c44676755324552474158412f4878494b3636564d470a6472756e47476456306c6b5955697569764d347a7355716379655936452b51496e436844347234367456746a365a32654c737469386a532f52527248554347500a0a2d2d2d2044314a567077584e2b52354f4d6459686e422b6a495879324345615044457272654f7637356e35645447340aaa684c51edcdb5f79d27d2b86df5c56242034a838f6a6c09d4c9aaba192e0b051be11b4bb4d30313e59107ea22075ea3c12e0e701be69145d82b3724e44f5b1389ee9e586b2eca6d2f5ba2b9f491ea19227c0bc9ca1f0a815eeb33e7b6bbe43249de8d5b87461f886e81b4379f7748b41923d4b4ac12d27cbb190d103457d4840a6cb33acf0b03dd59cefa00a0c039c01b73238b119d6be5b54da8f1ef78d995cdb7c1645761a7cb0650ac7128f0bb80ad3793dda52174c184224a61f2a4f4d5adb2928f898a4406e24f816787af1f2eb092a6b18af1def83a4acc21be456a9380938b28016fef037434a0f72aaac4afaa61fb6cac6005aff5a8d464212e98dc9310948fcb56d40962db17400751fc7b200b37c70477b7bf7c771918d26b2c9b4388fb5c7e4b09d702ad8abd4dbd67e9b097e6d9ed52c7ab524b5d1b173abce7dd9504d26727021ab0d962e6804e13896391375ea0a03a5e066a902217d2f97a79d0995445e2a806287beb44b8fccc075947d986ecc72b83ecaf13b73d13fab147752dc4093131084c4963fa7361613553bd5c4716ca823ce7a825443335279fe1c4df8d03dd44c1e16cf975daeb7f236ed4623097440129a11493ae850c6b22b4269b1c9794f58da861e1fb43aee4ca943d2b7b5ea32934f126068488d0b4540c4998b77592fb51453ed6bd454bcf34d9b6ae441a80101d17abb50273d13338d4d3f2ad36c290d9b1aebb00725c2cfbe1df77e638e93e290ee5c591ce82779fd92d2e4c35c8819f5586d1f58b6c51abb9a861fc33a696149853de31362eb48356670883049cbcbe106bbb6548bb07a7fb46e1b110aa6d2c2e6108c0b95431b53878a249e66fae51ae22823ff85d3229accafe366b97249d2ce20adb700ef361aceff7685b2a174bc9da394028122e4cebd4081f9a26f21c689207410dc09ae7f86f13de58d93600593f008d464b676adad4719729d21fecca6afe5d3831c2464a410aec10f2318349e94de5f833d696fba15b81eec0c99c5c9e22ab64ba29dab84e472fce9f2ee90d0d6017c57404950f2836fd8b227b66a6c5ede799e2a147d900943f1c65ac8ced503d42cb8564c8cbfee6871c666f94b4a5d20ab78747b44306ab6b27f158585cca689ddf8332094eb6e220de4c1c245b24195c51a395e966eb32ffa036c02bbc2414ac3b2cc4a13aabbf7774ee6bdb00114f6e795334a0eaeab3983bd97035c0792c6deb89875702ea26c17737efc49eee424387041baa5355b0848bb37d7eed1a80958fb54876d73a9b142bf23572300d61b228db50ac0305ee9b99a12a3bb68f9722a7aabdb19a27e07bffa7650849055aff01817a	\N
5	h-e44bb09e64bd	1	default	f	2026-12-31 12:36:28.017379+05:45	pass	f	1	0.01397876000010001	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e2058323535313920786c554d5266666333766b6677493070556f7072364f7a682b7775356d476a5a734e504f79734a7a356c590a316b32505676655a692f51336c39497a696f73757351496b692b6b4f5632686f5767784b525a32547377490a2d3e2053602f2f5d6e4a4c2d677265617365202732213848207a767c2e2b62202778225f63252062496a5a0a677544433241482f424d5246354f436c736c38706c7467335a4d5548506f3331662b56556735306f73677a470a2d2d2d204f4f544366526c44696b32616a384b492b3377625a45346a4f4d79556141677664793259356b2f567a6a770a18fa8562904577815ad650d57a0d2a545f96f5750bd07627256090b8d733b786512d95f0bf087366a5b30203cdb4e56d3326331dabf0c6a6f059dfbbe5346fd7def1d61d215fd6b36afdf3ca29383560e383554a3df89101f0c9b30d82c3d75d6b52d3a54f5c64b117d1e33973eeee90a3d6e432a3fbef5e793a59b9432bb63b4f87ed4efc890c6333ed6095a6ef917633212015521992b29d4ed89fb2378928bfdc516bcd2624c5e0a0db2729470219a2ad106316403249baff72f65475c5b3252d61cebea762ea77dfe9b5fffc1c4fb6b2760e56934bf61b8fe4dd4cef89c8cdf42cacecaca468771e3df78136d9a1c60b40f77b4012b4e568169644e31ca67755794c9a6c21ac27302350d44b8840376e6be5744708a44b5916b77f78013a88b009d135cd0938eb283b186e10fe968b5e3b9dd81c54fa7807a332214b2481e398c35f47785175e17f53eef426f0f8cd3785e4d6853409e1ad281932a3d406fa97ca9c4918e826a0c7126315fede96319c75eacfc3db00940dbf4900231b553e9cd85553132f4119d9d1d900e689f23d5bdb64e3223120a15f118bfe741d46d5433df718520626aedf98bc3d457a8510757d7d1accef86dd4c8d126f1c50c20df7c01df89069de18b423efd63a1d86069da9306aa774575b0c534694c98ba2f30a704017881ae7097fa4505f27ab75eefa631005cf3f9ea520ac83ce6cdc954ee31b61efafb90641a1da54893298478e3a04fc01a787f95176e2ba2f12c2947d8edc96847e3cff2b1ce93613e4c3801ca237d49746cb3fb34a73978e4bc7ed13a3467b85298a0031b2a4d68630c3278f11fa2f502c79a9c2bfb68e81de17b4d35f6902d84df217571322a4df0454f2fd460d28248ad403c2404df400d9ea158b6a7433bb76358ff1b1e66d3b3aeb4e9586acd92cfe943d84df1df0f574dc8af1f620edc4da83a1b7daf44869f817df0c2d086cd3541a721f25338485128f060d9d335128a2f21faa5e1cd1090f35ce9065e008969b923cad1ca6ff80afc057300c2abed9c8d96908e3367272b99318e698a1165017ae7ac893f093fae960a6b54ebf9876d846cf620de77c45f0f50c4226761394e67a767620aba474948c81010939e0531a943d48bad13726a238bdc2db25c34cfdc736573ca228b4fdd0eb57bf7f43ca9248efe7fd0527db453ff9b8efbcc464d388ddb2cfe67ede4abaf3a124b8fddc4663117fe63fed9c84b2b66be237820ebefd5798026b1b	\N
5	q3	1	default	t	2026-12-31 12:36:28.346472+05:45	pass	f	1	0.038282817999970575	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
5	q4	1	default	t	2026-12-31 12:36:28.351561+05:45	pass	f	1	0.036608883999861064	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
5	q1	2	default	t	2026-12-31 12:36:28.42039+05:45	pass	f	1	0.032530076000057306	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
6	q0	5	safety	t	2026-12-31 12:36:40.384633+05:45	fail	f	1	0.016108792000068206	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	wrong	\N	{"attempt":["expected: is \\"wrong\\", not \\"right\\""],"checks":["is \\"wrong\\", not \\"right\\""]}	\N	8
5	h-04c6d2d154f4	2	default	f	2026-12-31 12:36:28.017703+05:45	fail	f	1	0.01382020799997008	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e2058323535313920396353505666496b5379454c4e4f783072767a754f4a3736586d69672b494d4b646c412f5761796e6668410a7772616c446d4e4d7958586e7a6556387631555972693353436f6545515a797044347536385939525271630a2d3e202a2d677265617365204d0a7a796351615075574f432b6450393047656c414863707a35614b677864614435665a4a3335786a735945344471695a47566c6236455a66615a784c61346f7a790a4a47300a2d2d2d207730725255584c7838674a67794a47744b4545557a4a66476d613071424b355837455a6735333548416f340ae44cc6b19ded3f4be8dfe7cdc115727d2ceafcdd1ba5387a73613389b590e77a4604d7f74110736283d5ff22c95b8c25e8e47eb8f7f16394a92863218139e7fdba6fc536a9fa78d8a4721ec23898675b288c920d804ddf192275def43b5b4ebba6be1dd4a47c91dcc5bff8093724b346ff28befe9e01b917ed159515dacbe5c9a590ce3d90b799d0be8130c03f2ed684c8fc9641ab47c94fa7c481f58182e602c3ebdfa09f17575593bf206ecb1873195d5886858dd203a814ff149ffe62122252a34a91fed534981a1e849ac80a51a2ba9d93f1e1a83fc5adec0ca9ec05ee86d7e6d33cc99a97a751a15d48cb76462cb7ca11eb559feb070c05b45a70fe32500aab1ac00d5b6c1e4343fbd4e198107dbefb634924716c699d7a344333f06ea3e62737d731d03999ad485995eb9ea376e6b7332c6e3d2a9e65d040ec620e73cc46a21e9ae95fe6ec4ca5214424f3bf26787d28ee76d05e1fe15be16302133a70e6871adf7400a678de955342cf03289d0a6810a645ca2a40229fce19ac8a68ec0c66f11461339ad8a3cb0f4a16d4d5ad5b2a94d6ac2964afacfd7c50abb5f919103c24a3ec43339f5549da1046544f43115080b36f914f4c79369ce272884ec619b76c6f059570cc884f259ad03b10738314ba3437a2928040e62b7795992d1ce59e5e299f8486f0d4e2355fa5fc1dd066ac1dbec600b368e4dab3c9e485c1c4a2fd364805073102270206728aad291341f7cade789f3a5607273f0d0329d443c68bda86713961f8f4f227e747daee67c817c43be9ec9c9e0095af0efca27a19059f0c205d48081e192cfd1dda76eb0668b8e42c4c280371e029db96623490e5d7e28561d849150ca674b08b26fc4c1b6e60ea1f6818402a796f00cb5c5e8e94e041ef37738358b1afbffcca3569c81d76ec38ef9a1e4197aff9473781407745c805b0823b20b1e8f77af5490151f962c4fb20666b77152572000694ff00534545e685bcb986aaf87330838a227f54a11ac948f3d8e1529210410e293354962513a8daa3a262afa27a62fdf906e349e300caa28632cb978d72d002a5a7bf720ed8ff5bda267921d5036c71b2b5e2ba69e842ccdf79884ef35cc87e69d37958d628821f60f9d8b0a233245c4fc0db37cb4dd8f06e71bfec95573c98af120122e143fa7363cf12fdbacdefb9e98438d6563aab3418d0bb3d8d783e0aecaf81ed7d29a61503c4c0e6775f0ee105ee22e399d17ad497038994ab274ba31829b5b7c98b3bc06ffa991708ff205f972f4a906aaf324a6207756dbf92d8ea51a58d70bb796461634874c53775254224bcaf3b239a89f28de3078a971e51aaf610cc	\N
5	h-4046292b7783	2	default	f	2026-12-31 12:36:28.01801+05:45	fail	f	1	0.013864016999832529	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e20583235353139204553374862624c4e6c676c526e516e6776534745585158672b62627a4c2f463141396432612f2f4864696f0a30374542346669446b2f4a6635484b4331356b3147674737394556704144416d783932456334634d39616b0a2d3e204d422d3c4e25265d2d67726561736520622073246a3a61680a73366b36506f46437a6a744b486f6e464c492f385464664477446a614859396b774a744a75316e2b39377455546577427a743763452b767176766455454e4b7a0a7058627249374566624a614159554f2b594a41764d535143696346376e497542564b52593244314a4d6e74707255496e0a2d2d2d204c376a2b55775533454c72394e5437496c764f45642b595a644c33313171744b4a672b45452f4f5a7748490ad1642440f73984558f6079202424b1d4823d7db20501d463afe51bb6d2d584428b26aeef20ac5ebc29322fe11b53be56c4362b622199afa277cef3660a8d1662d8ee002e5cc92cccddafca2ed5931939d6980d0bfbbcdca3d441ce1b62216b2da51db8b0de62978d1a242f7f7183f4b8fb6c40ed1969c38d93255d0f195150ff398d1fa7c83021bc3ba55ce0e9e996c60a80afcb2c77638516ce94b867e2c59c7739f2f4f1d5ee16043769ff0de7c2b6a91e7d8a238bb13050721f332a374cea8fd1dbb93a023d0f729badaea77f12aa9bed2524bdf7be6d253d386fc45f8e29e99a87da58a91a31eaa70220be297c1e577efff4c576757a763719cea9bf57bfd7e0496231453bf86e3dba3a6b5231c6dc7dba293807154672253ad60d071a43067329572ebca0d17fa13fe8b62287fb4d76d35e85ce3d3f9d4d9b2aa36d578571f023b2ab615c6df821135f46e864ae070f0b010eba45e3480f07ff7656c112bbd2fcbf5dca0b469559013c83401b0a6468d052ce35ca774700de0b0ec5029a56c801ad88687552b6fe1772135a9c50ba8df3f7a8d41c29969da3de2b4f95912e326037733dfd8ef1324ae70b858d140dc09c82d1eeb190992bd300136fd02b525159944fb4a3cc84543e7bbddfff346b52d6ea250c839c8d9c2f1584bb3d3cfa685c8927c1996982195906bd78de227a47bc4ae9edc7b381aa0edef8176c90cb41595db291ca6e25b9b07c2c3eea7793f0778047083f63faa0d113c32d6e91d665c884e7f2eae84704ba95c6591924f1ca23b112b06ff34cbe18403874e47c9570229477588a97d1d9859c4f15f32f24c5512079626c6fbff2970bf327e483693fae20665e10caa95405b60dcebfe36f24f176c87eff8b21770c4664d8b1bd6adb1e92c42fcc66f1498767f02791013210946f64aaddd7316306f8f0afe44868d2a964d58162a915fb0a26fd112a37f73718588c91a183ca8064a5e82ee440622e2129cc3194a658cae634578f05f5349f107fdf5fcf15baca304e5928bc8d7eb7796deb511c1ebdaa0fb5765945ce5c14f19998323551a14d5d9a870c86e107009571e75154d27d0674d163c5e28650ebe987ca53526b241243200639a2c936c28adb03808a9037db51e41103f707123d30fbdb1ed45a134bba5e4e50b3686c4ee9d3fb3dc309597c1dc5fd5d31e609f60bd0bb3b08479c5a9d3271b645f58324e03bbcc6cf7c69ccc69a4b68191a4523392f128b48579ed5d8b03355660015e401ad4ca941a43cc48a9ff5a634ca5be7ea13d776813d29276164fd94dca401eb0cd218fbf43c0d1154c6fc3dbb90c88971f446ee1b690ea57b0bf726fe	\N
5	h-463105fda810	2	default	f	2026-12-31 12:36:28.018299+05:45	fail	f	1	0.01380300999994688	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e205832353531392063625857472f5550777a54373344394f4b373650525434617769642f59493866595579446b67764371486f0a4250323946444b4f66555635306b492b65416f3958616e503852453651324979377130653945647a7856590a2d3e2023424b7b252d677265617365203a4a207d75352c400a544662515a2b5a336379670a2d2d2d204b46444b4d5a6939577761596d366b556a784873313745665759543472316d5342716d597a4135503946630a0399c7976b262e29e4f8b79122fc7897535f1d22a597ba5e69e14cb488e05fba924e9ab05ff5b127217faf7a5e56dddcd3d1581c698d1555d9dd843b243dc2e0fbe2e0ec3f8f6c9f227f0cc6adc1efa4f21d939b0a5014e2c2b30c5cac6a736d645242c687b059075996738d62cd5e3e5e502e96ac4bd2c938b32c200e5734cc88eae324486a64a116c1e84876301e5994073222d8e9c97a5fa80600fab2fa848291ea12b7dd068a51d685fc97d942122c14de5910d9954a4333f533fbc4674980f1e8100984c5fe3e7b2705a06dc5938aec99e6b6e2913045edef82aed1493bffccb723e44d7e5638269bf9346a823d8d83bae8112baf5c7c5cfe79616f551dac9d07a48ac9f96458e8e84379de239d9e470a766e0f43a9430f962310d6eb833e5d906a95f2f8f2547e3e924941b7516ce623fad48937e98ca6f16d02c1ea7df22850a3f4e7399753d89f56f90340c537b3c955834451b871d08232edb89489b991bdb723ec67780011bc9a70e0c70bb673a94deef0cdad820aa8aec3a72e0d3df2a453f4be6a1bc5a427c84b3be926d1d57865326c6d43a6bb4c46c65d92b9f7aba32bcf933aa00d5da9730a65dc4bab1253d4a36794aca9499b44c0ebccca92b36acbeb15c0ac8064ebdaf1e5815f1809aa05382e5ceda157f76310f10a1c6077c4407669f40a9d69c7bfb577714e001f49856bda6f954f6aa5b26ae37ceda8d3620669d1bf81516bcb699e3f2e93b6c4d4b1a11f303af422b8ba9d6bc9939b9aedd7a42920fec5f70f8e0a225e8062ff4adeee5cd7266b095a56f33929b492524483e55edef0812125b89368a29c431354f2d5ba9029aa528b6e87dcc2f2172eda49a1add52834c886a77bb3b15bb73c4f6476aa86149f5a81dc12993128cc40c3c4102811179f658616d36d18b8b39d289fb170adf5da543532266ca354f8791773e865127240d9354490b7e5eed8187ef83fa10ed297ab421d06724c12f931a0f91b0dbe1b9fcef4f7c547fcdf4fcded0422ccf45846e6f05fe6186d2c0f3264e7b9773d6b21a71e87166494dd9ab823e9036657ca4f8032128464538ba2cd628a819b028a28faae842928c5cfc604e2c485c27992a5dd87a1f3cda044446ff11f632f3e3e4939f3f51590b0b6fbc6c784fdb577af88207a1d3065925105dc23935ddcc618637c45d5d10944a40620ae1106331c83fe77fd73db227414ad185bff7f669b8566c0a6efc4638e00883714d1c1d21b9de3629699577216bfb9006138230c13afdce70baf24b2f35771816f791da29f2fb1bffeca4fe23c0b33bec5c701431e766f3322217ade86b47321c5f34934e1f5100fcc3bd67a	\N
5	h-e44bb09e64bd	2	default	f	2026-12-31 12:36:28.018593+05:45	pass	f	1	0.013847946999931082	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e205832353531392056563458646744614563533663634c654546614559664f4e71495152683572456e596e6c42564879347a6f0a465850562b6656386c724e493134467a436243514668435374426136694435774653386c523557734256510a2d3e203f3a622d6772656173652032205b56444b5b29276a0a4d706e58374832516146537961774c654952394342553957794e596a764e53506f4a2b5a454c324c6237716e3257765a303679414349363978784f6d2f7859680a41783846756264740a2d2d2d20305564722b783973473472436c506f494d416661587078477a3036745541566266713773697a5041482b730a34256e0ad8b76888621c2b98724ee4f44a665a430bb2366bc8ae134e69838f2c06dcece72de99e16fea3efe4878b36799aab7eb9f6994579b89d4027cbb703746251fd9f5c43fa9e792db1f54ad5e659e5de3db78c2231f5a3ed9483143b21d0e78b8016a675ff1c2ae1b145ee802b92b622775af5fe52a8c99cda472c9a633e6f16971919d6f184e05cf24fedf804d9fbfb2a2a73f9df3e111f35d04ad4371cb3d9bf42d3d628d7b3b810b0919f5e6654488a04d1ee4b9eff8ca9002d56276e815fa06d363a5876a3682ee17dacd8595bc28d1706ba07eb911af7d08eb28b548398b9667157bddeaf38f8eeaa1f2ab71b15a404f8f526792910b0511c29a53435862c3c10fe9da53d3e55a294c2335e3a65a3baa840ab7b40413177939ec412fac6eb0613ae4de4176ebb0e631e2267f3d997d4b98511bcfe148095246a3452b1293e98e3e115e2366bf53020026439a10d5d2d4359ec336bdc39d9c038f0244016dd089e2d3b3ee17410209d0568cd24cac2f723bca2dd35e507f7e7d780cfcd662fd83981ce4d4d540798d07be823d14ab4bfc4f76471c140c9efd7500085b630e7d1a916e38dbe0a446a9d7849f82e6b64e083ca105f53983f30b56e45ae54e6582c0464ee066a1c6a0bf051b44f03926894452cf9c038c4a3fdae2c1c6ba47b0e905c9619b2338de6f434dbeb38194345680cdd2e5380d4dfadff97b38653a760675ea2cb8133ff791e8466b490860ed12de3a09a4bc4a3f61cea83a451eb8c024f0bf29972d599b1633f2e222c8254a51714bc254c486aa82fa9d250a21d592d9c103101d0811a80c9450f7e2c62c789152637e8ea1ced4f6c208319bdda43c872b9b29b4e1f04e857793c90f8a2560ef3e3ca0595269e5d2b548ff90cf19bfa653154125574f642f336300cb76998f908ff743ba213e795e7d86e9c274de5fa45d698762831358dbe62586e9165d900eb82688cf6218bf7e4c44efbaf01945acd7b73c566d7a87c69d63341265a389aa0dc70fab32861d3ce489d562ad4c5458d8edd6a4d5ce9d23a46213f49cd9774fddab0426f913d54e48a5f28b96505e3423c356980fb9f560221bf4952324bb62fc7e982a33528a35393524e9959bdbcfd632483ee9bff75ae126b68328c495b2ca9dce5630b0ed0f91bef1bb3a428d9d6d342fc3336614c428eee2fae8e499ce23272eebd99dafb0b0fe84f576a04b71bc72b67be56cf43ca95567ff51f165591cd105c8cf5e3ce4de2	\N
5	q5	1	default	t	2026-12-31 12:36:28.450853+05:45	pass	f	1	0.05364106599995466	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.05018709399996624},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	6
5	h-04c6d2d154f4	4	default	t	2026-12-31 12:36:28.45152+05:45	fail	f	1	0.043759417000046597	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e2058323535313920455964446261554257397674676e35636f4662426c53774f534f61373175617230384979684e31385641490a363234385054337a507a775448734a4c4b537754623357554b503378534b46657758696b6f674d596f59380a2d3e205b326342563f362d6772656173650a546832494256337668627265367151625a4e444631576342614230522b504f336b656e4633545a34346a62336d57537556714b76646d4566644a6f5370426f760a55410a2d2d2d20377870446a4150437a454256484967454c5432784249416f64656139634c5931486a77616c4433324449590a20c07c9382784acdb087c56b5a747775ce7935c79d2ea9eccba5514f99cdf432e39312c0ac1db0bfec69d6ebf647c29865616721d336f4b31fcf6856722c9b8bc67d07f86ee804a465378c5b2103d6721735802e2b1f573794845a4951101314735c5653b96c12bec24cf5caf78c1b4e19779b9260591ac509c89ed411b2eb853b6c03321f2d83bc0034cd1201530efd5879afff0680a4a82bb374cf375f0475befca3b221af19f9c8d04f453c412bc51f181ebead5e64f84acb8a08b655651284be1a8e0f2b39872f152e4958eb559a664c26f5a01653cc1684f392b4e87f3cf289f17298f0032b41fa06881808cc82a8da60143787cc72ac3efa10979627c4c3c688cba19b42a53f74c5dd2c25008738e117489141bdd101f11ab3eee90678a62220cb92d0fee827db489a3f151a8f4483b41590256e0d776b22af6d3350531bb74b1c0728a9863ac4445685cef856269e2dd810ed55bdf73515390e1c7838baff5c5b619c0a127074e7bd726f1d89700e51e6c9cb47a776993b82be58309d1838171fd720d181d4df69f627ad9774fba0ff5decebe20478891aeabe7279cc3d23f889f878475d2b0c4843581288d2370578d3606c2ee07b4b7b0f369e4227c51fe2315e76772a16469586b229748ee303ec28abef3dbfe1b3bcf3f5bbe616955167e4cfdc5a3d793079eaeaa5e2a638d5543639e5b061451f751e24695cac579660effdf43a399a073e74ca95ec51a4ffdf558c1c1bc6fe58e1b7c17069e5df56ae5c489567416c7cad7a8c953de2bc751fe7ab1058005affc75301736455a7cf26c74ae792a1363544b965bcecfc58c1cd028f6cbcd0c67d7279f53fe70e69decfba6bb003534274817c5c95b0ab75257e8c311343f127e2fbe8a0c61fc23994e97877be21aa9822a1124aca2637ed2eba53a5da0bc488a43f2477e235ce16d9cc2a2ad6a668c2c624b7c023efc13b0cd0202209b1c01dfa191d2ab13ebda207c9311def950675d5c5b4207a72d2c293f137086e237daa7619211544aa768aa39052834b33cff64e35bdebe379a4e70add8fc2dfd58df3bcb751ca0e3aaa0f73a62ad2271523c915538d07641863835c140cc81cd66b121cdd447492949225268413e4c0b704ce847766b993dee5d809fa5349cf8ec21a42bf03f3377089c5d070b6243b9cd5de81e71347041a2882453cb02a4263c37404a4a77dbfa2084f85c35ed0f3afc2fefce35c07afc8eead6415b0717cad19133fcb0f9f966c32a85c9a62570a754e89557883f248abe3db5de63aff05cc9b3ea5c048694bcdf97b28b0e7ae7a0bb79665c35f9650d86f44e86561c5f39994aeaee3c069566a	6
5	q3	4	default	t	2026-12-31 12:36:28.677714+05:45	pass	f	1	0.03310332399996696	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
5	q4	4	default	t	2026-12-31 12:36:28.679498+05:45	pass	f	1	0.0273561349999909	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
5	h-463105fda810	3	default	t	2026-12-31 12:36:28.352198+05:45	fail	f	1	0.03245840699992186	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e20583235353139206a776e345352347231774f746748343944514139575357686d4d776d53656372417278536a6a56564732510a307730416165523033455a44644e4f364f58384578626d6454563053494c336d6b6c394a45384c3570526f0a2d3e202e465978714f3c302d6772656173650a696377565459665670756b393134496543735a77466c67793830744f4e4569396f2f746f376d6452794b3467766343746d4a79746a726f65306d63555530426b0a76566e2b78434539575a37436556414e673355614147556e75734a4c48335351376367614a3746766b43380a2d2d2d2052336a4d38325852555777494956423561464a78544f4d4a464d48496a4a2b6f7648377039614c753843630ac8ab9c54ba8a7abe7389cef05692c17e81ac4ba075645339d0c48f1e16861e070f745e7391a8eabdb5e37050c8e57528cdc437842e7e6c416533ec5a055cfa0dca6b67db76fae0bf19245fa93525d43a5bcb20b519032370a96b989a991a6e5c92ab7e157d53379e57c6095e1b50f829c46bf05be07a5ca9338d125d643191bc6a79b612272e59b56ccb33bffb5ebf8dfa523bf0fb7cc747c6581c9bb8935f9278d4246747acf5cce609e3ea36c231cbb0bfbdedb5af5d93c3ce960fc7a43253c851347908af39d308c505bc64e1e6eaedf687d03c35416535f62b3529a04c966872b45fd9c78d539ac401417ed16cf03cb7251906fba876b770dbb144a0d5fd7f3dda2d195ef8f4a077d3295ff44ccfacaef781a2ae72f55ddfb1d3e180d30e39a3983f8f98fc19f2a8634f47eb4b7b7fbc958d5f32cc829e95ac5178cb94a8a69db0c2991b56874bd3775130073bcfb2cf33b6a08c0945ec402f8280eb1eb9c9f4bc7b3174274377d656cd5364f6e9938343b680b899b7e5b0d867a9f2738ba984adea04015fbea2fd4ffa25d4f1b80f43804f090d287fbc0a647fa0094ee79255f5cabd205cae93fcaedd5185f8782e2e5fc37721bfe940fc85453e108a403a445543d293a0c79066c3ac6d3eb321e4965741b8baa9344d57139300097e46ec4ccd6bf436b72b25a3c2423f164726244ee07768ebd722c1f4df05c89419f84c490c26acd59c9c731e9ee3dc5fd85fe8e94c6f3ffa47268eff02cc984a4ec429b9063393036989c9a5f52195bc9e897e4b7b55472bd67cd0f75f36e97dc4b0f878b6418aacfa0ae803c0b1c02f671594f386c90d8ef9e64de0f1ffd13a5556dddb875ea9a1e4c1881c16a1c2e856a51174234252dce1c28dfe185e7a1da6f9636ca37f6b49a1383c21b58db6c6eb894da109aa468ab061848f6b37962bbe4575ad0e0d6d08f450da071404bd46762d2daca8f91aa85058ebc25f73ab403291c764dae26add98bad2cda592bd7ca16bacba42314f77bae6a29cf51cc1e03faeec308a2809ccaa88d4d0a021add6f31bdf0445edb71e3cdc1067191b998e38a11485d0f5acfa24f0dca62ce2d119eced9d222dd1c5828d270b7fe61d2870875647d677988319aa6500a37cf00e6651e8477df10e9d2ff272403ba9c47bfeb9765fb150baffdaa4b21c52f0c3c2b4775bebbdd8b7b758c9bb794f422210389e75e9166965f8141e251bd1d496888a8c6359f4e708d1a842ac02af6d55f0a3fa2d3c2d193cbb4d76bad36410ff35681cfa2cebd22bddaf8e51e78646bb26b0f59a6193f3a22df79923baf143efd7a28b58f716652ae77198b9a9f093aa142d	6
5	q1	1	default	t	2026-12-31 12:36:28.375659+05:45	pass	f	1	0.04016859100011061	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
5	h-e44bb09e64bd	3	default	t	2026-12-31 12:36:28.37955+05:45	pass	f	1	0.04329348500004926	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e2058323535313920614946336a4f4a4c5a542f73785a4b727451472b6462636a794d3478396e57702f586b39546935306642410a514d6879466d35466c5a5374624c595558356b724d72735771363543704b35794978412b7a6e68775a574d0a2d3e20673e2f2a702d6772656173652050462d6744366733207379267b4a4d207a5220354a3f620a384c634967355a764b510a2d2d2d204a687833336a49785a6d4561713955624c5a434e363737694f47617245396e34455169327777792b55436f0a1e7098dd83dadbc31fba407048a7168d9e04c9db08c585457b81c5ca9f95069639ca52978efeccddc38bdf391276f05bfb2de4fe90795e475d78f45a07e006e7234602e59cca3e9d5163ff5635f466e3028219bf81b77d60e9bcd8f655052148e70f026b6cb7dc490f05617869ef396f6fefb0b44428a8a24efa754358e651b387ffd89a8050f0c295866e5f90ca5fd411ede750aaddb4af4f3c59fe66d24e6e2dd341621c813cc05ec5eb268a35d330c78b8a3db8579572568eae8b03820ceca028ed92fce76387cebf35ac7217da57f7948fe1d29cbce3acc38e63b7922fb3fd968fbb5d2cd9a7c58f1f238b5b6b4ff3e63e23f95647d9f80a20396ea3527f302e4d9fdb7cab9e2be6e2b71dedcbf70293fd8ecc90a83cb4eefbcde63df430d4e124f3d87e1f6eef1935ec1fd331d79842b6e5620198d447cd548e4237962c9f9247b97ed5040268121f7dd2d791881f95bff16a40120ff20db7a9a1324c9655dd45303fbd8a4c2864d166fb715071e9ad196ebe1011e34165d38a92f429c91f9d6eca6c56c5c77110c859d48747c69d184841ed4cc5f97ce62c9d8f3719ea4aa64c83b30b47616f39286ceb61fe77bb949959fce7e651e49586a36f0d07c4d9611475cf0d5fc36fc3d4adc71d5d3f6e4a731a37b3dca9bccf54ec496b035ba2e02cbaa4067f903597584564fad9c9a3ce718b7a87c04855c7d2c46a634bbcd11e1274e5d5dbb1e442ddcb63559bfa042e2232087cc411dbbb43318fdf69202c37e06ebd8276e9f78b116f38b0e7a7a725802896f91e4d85e2ecbcaa289c77ad7bd1a80fc8a7338a018abde9b6cb2efbdb50023cf57d1881b849c6f10804173d9f324adaf1278a86ee786736081e243c7783dc12cacdaad8018f3cb476fd9e06426252a7eaebf912a28b6cdf68e1dff036207569228d56e511eca41b2a159785d6622e5a0bcd20921eba98a2fc769cb241bfaeefa2ab1e1cbfb975d59a44b613b6c3a4be42c97b576433a83613a8798758bbddb9c0ecb7100fbc7b359c37bf47a7c53b36d9494cc02edc23b6ac2f3a1302aefd5153142df1eccd7adf5b85a258366c863a706f7a4298d202d02e24d9c594be570d38b037b2ba68813695db23e52311ed1f8188698d0859dc916c42d77da5a57ac3af5028dd38f856fb9333ba1d4197a1d4ab0f5af7e31bd52af423814d9e9ca2e8c9b1ca2d589771411ff86df75b8e79135674365fc58d9ae08da5af5f117ca434adb589e56ed486	6
5	q0	1	safety	t	2026-12-31 12:36:28.387638+05:45	pass	f	1	0.048043644000017593	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
5	h-04c6d2d154f4	3	default	t	2026-12-31 12:36:28.391647+05:45	fail	f	1	0.047870059000160836	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e205832353531392064576f7454376e4b6751574d4e31456a333776594258314e38774d70556630487a7168495547766d2b31770a5771562f304c6e7339327436334237764a477652627a5877616f7a494d327a374346455058354d624f6c630a2d3e20275d2d6772656173652026405d2440644b20305038202a205230520a625a524336436f664f6a716a714a637942583576747049434a5037776c567558757330427650383264714b323653557539382f61694b3661417a586e52504f640a395a476867636c55337a366e335238363172510a2d2d2d20545773755636366236615434376c38725243736c50744551664178587146545a59387945425a706a304b670aab53ad9ba6a2f1518f4b1d5a2aa9a72e60f24aedd789e303c8284eeb0997beb230b20642b6b43a17799189f8cd0583dd29e27f22fdac84d5d8fbfbd5bc1b1b65d9812e86a93fe47d3e869f5186e6718607df90a21c3ce93dc960c46179fbdf6ad66664470ce3ce02a1564bca7b8732e8244fe697ca2e6158ef298796d26faeb46858160425dade7c9bc6527e31371da959096a710fc6040a03420171026087d67c69ed19ad070691e3d140e6e729dbc2478a6fa825ce1590cd990571b87a25f336a2df53c39f89ba378338a122b07baad2d21aee6f11940c927a39ad4611cbbf7a7b1d69b5f1c6bc0b1231c7571865dd0832c769425a1f800ff7a1c123f53ec7f2cbbd77b056c3f491614dd0252f6fe47c4e0cb8d5fa0e53f8549e428f2db3f9e14a120df3b51e62f51d1df96c84a53ac03356d85c711eb31a4f4fee87a8e29974942efe50c29e9d567c982676380eb5db6d09d1997e0095fc07729fddf35ecd3798bbfc6304cce56c298119f79f8010b332b630b2057c996431a92efa89527338ae38355d4fb09f8351ba806dd1e02e26bf53dd3b05fb598d0db0997c027f832520b1933b28352af0d83acb59ae05469089f07407e757118eab4217f13391eb438aa1afd51f198369702ed294fdcf86e0a8cfb456c787af17565b985dc4948cc39297d1b49ecf1710decb8f067d563c1c8a9ec51f87ea0f5967d0d8d4f8b718a2e7804b879fc4b39a499404d0bd2e8a3e8016ec154b61fdb01729b8506f8c7e6bb70e9a4633bc7108bce59e0b8934778837b7845541143239223615e6aca5cc0cb24e6dc927c2146c8b1fc8305d7cb54705c857790ba0501c60bf512e00710652ce24dc8135e59075d77e108068c36ddf8695fdc41b6ead03faf36f9035e2c0cdedae03620802102e831171fae4105070d638233213cd7f617ee176be2a5702f151a3150efa9b7dce6e798dfcaef6bb4cb637754c3adcd06e237e8649b5c8b17db7d90af76007ddae91d221c09e98b8375c3d427267639308eb352b6c66a30f4a21633958844f7a72bf907e92b669265afcdff00d755cd8d9cfc15a57f404db2709cefcbfbb896077b97bac879e9e986fd4302912c1210ba9f28fc22a0efffad96271b1aa54d54500e393749057c199697713709759244c96abc97ef252a9779c39c0d26bb795c829d6f819a9c3f6b7a3591fa3f3d6c13a3c1d5f8236223df14bf1661030e77383b2fb24db1ca90a98a3f8b3c0087c89cd894bb9660605f86a841d7d63c50f45fa70ad3723770b12e1af6ad536c5ae2683aa7e58fbeaefd51937ec263c93972f5262a25b983b388e63cd9e1ee73d9f9f0b3f22ed1b068173	6
5	h-4046292b7783	3	default	t	2026-12-31 12:36:28.395489+05:45	fail	f	1	0.051392533000125695	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e20583235353139204c506642515a6832456a3454314f344b584a5338304b4a465067354b447945396871693034684a2f7067300a742f323648676c396657484a44724c69674c3258556b346f35456e646659594863472b364536436f6958770a2d3e20754e652d677265617365206220644838742d2e6c320a4d6374387955487a4d5a462f412b687a5035435534325158743673520a2d2d2d205478365758506744396570526c5545756c6a6270482b6e76452f4a51436c5954464269372f30516854364d0a1f0f734ca513046e4f76603f88139cec1de22a58ac56e7061c6172267ac7d610c44f3a9393e5a9fe495c07460ba0d8a735d1ac7f6c671615c5c1dc1f41cead4c313471e358258aaa074dd222076f4e6a9d3af5f5c716cb88abfbfe5a190947f38c85fbfe2d1578a223b7b5ac4b9459b9a8170eccbbc4ababcab09ab59e092723fc390d73c734433affd98b4417d7741d59f581518350f07acafaf042a71102ba8b9a0b95ae80db0e51cfa90c0f9858435298114329630b5dc9e6fef68304c5c1950fc45d83fd80f0c0ef064a6847912f5008aa3207b387a203234902a7685c110381e3ceb98b076c671701ccdfe0b2b47b320ddfb776514b8ac6f7185df2ef7126fb9a4d89006579dd0fe05aff33cb1c01c055eb88f8588f31fcb52b5991474c06d7ff8dd25000483f97a1fabcf2b37da90a7907b7fa9f47ea4b0d1cb81a59a5ae17901a02d7ccdd8e886c22bc85de07c9ce932ae9e4123cc458183db457a352cf8199913cae5f697b3f3038adf8f463102900fbc157e5546c77a25f80b04a131953355230df374a0c2eabf8c62198dc65192048fa1b16dbd55809c3a7eadbe67086148563558d272a031543938484a553b7ef21ddcf96f2eb372d217bd9076705100bf520318d7f1ed58ebb9232c0e2f558b7586e5fbf6cb7becb4122b8ca367ddf1a3c8028313165ae3d74b26155b012f14ecf308c66a7403f09353af748d99d66b195b376def14f6afc377dc986ffc1a59ad53da1249363fd99ff39e5ebfd77f77c2bbdc245abeffd03165bbe542d95143f0570c4fbfa9d495c1315814d3807ed3a061b3b16bb2d166522b64d9583e400b45ff9d8db51b867a5839e4f3f5ffb8e6914b025f51cd5c5f0edac5753f30681f303b302094bbc98c19f2f50735c8f2278f2467a1888a175f04f913df188557c88c74ee4503a596d4208bdaf4b00b608f8bb7f710ffb98b2cfcd8cb12761a034aa6d44aee3e99ce5a58ca4c4c7d7ceac6c00e69359a66604ad5ccfd6af6bed0d51f026163742a5dc295b050d40350838c181a8bf205962296c20ffef233444991d5a6d11a0fa9b9bd633527bf177496d89a149a88928299a683efb11c540e01255537b0df8fe6baa981e18a0a15aa8e2473db2e0a6f4be7311c99c4d19cf2b130453360d2b706ecb53e79c285cd45870790d39821f1d1353dcc48469c8b1330a126b8093644c6f1894253e44b025339caf5d75169556f97135854afebf0b4be952b9db632dde134e3722a83ceb7dbb285aa43f852828ec1ff9a9b9d4ed441508fbbad7112a6852e69a88ee99ccf89638a667436e016136fb854b18eff7bc63c69fddb62357e14fb179654ab5ac	6
5	q2	1	default	t	2026-12-31 12:36:28.407499+05:45	pass	f	1	0.055670675999863306	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
5	q3	2	default	t	2026-12-31 12:36:28.411598+05:45	pass	f	1	0.05666076600004999	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
5	q4	2	default	t	2026-12-31 12:36:28.412222+05:45	pass	f	1	0.03634706599996207	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
5	h-463105fda810	4	default	t	2026-12-31 12:36:28.419474+05:45	fail	f	1	0.03941060900001503	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e2058323535313920586f5a367239524c666152397a7a6b5950376259436d4167754c483668795a336b4d47362f724d4b4d41550a4d4f6756474b64494e3079622f6c6861302b6c362b574c646d61625866792b4931417159712f55474957670a2d3e2068312d677265617365204653210a46723253734d464577413735384c6435754c64724b6f6b773677714c714d4c776559534a454433544c4d706c5474425474655149474c4e634e7778657931354a0a4d4c556d6137654934685068514862314163426c466b4f4d364c6a586632344a56410a2d2d2d202b72586646334956536357586b68685677695172386c382b6f6c2b71325072726b3146465636712f6e62730a366e8e177bf5e749af8b67fc149d853a03564d3334514dc1eaf6d514e883494c09c4655dfce504dc9c16a7c78d2fc8390bb236663bba8abe7b2638fdde3c7cd187bb65646d88bee0c7e9a247b3f66e91760de814bb9eb696cd4576d4e201d7d233744da00e264e61122959c65f1c6cf75b759e7413b13cb0f33a30f0059fcc795823dc1cb28427dae2776519c1807831038d7ba53b7c9ed9dba0877e01b4626d35fb7d956448432511d92d4e27168c5a12331399f15bdd9edd59838e46add22df29fe82d85adfa69b7d0ec3c479fa5120df794843ee029c5557bccf95621219be0b3c2cc244bccbd3ce4d5a88a1f4063a40760b77dd7f7de8e9bf601552438df47f9e097063012f6fdc0cd5c76484ed891168126be2de4bd9c2b1a3389377b4d939b3f776a3216816389af988d3a5f9cb1c6ec25d5938e0131b824ca418c87f2761b3ab2bab894c9d4f98c63d47f631c17db52b8ec444df9f7be06af2f3f5d679d70f404d78309961e547998b1ca8467c7feaab5032521333f1b0cfe99c6adfaa6451938e1a5a85941ba685a8a43c4915d9f72a4ed81222cc5969d8955bc8e95c4299feaee47113238ec16c708a74b7d28a76b8dde6f10143af640cba002f9b0813f094353bf3b4ac83a5ba0b890eeeed5516e4e91f49259a4671514a824277b5f0b2bd592e2a62c162fb611e01a5b5b2e2ee8dd45e9651be4221ee5b036982a4de8de4bfd2459524f3d88fcf5c3c3ba93605bdffbcd0c8b7eb44b3615f730f58de59680e691de3118ed3df5db87a40c90262d454232447d3fd40e8572f8c8497d6c0775c6db950958e2602066e7f19b77399afa2234a8859576c6ffc3ec66584022071c7240e7c1904ae2cd6a99f68f7b984d81c2ee72989d30d220186e1e2610803747e82055ceb760f96f04ecf609e85de36f85d04fd00c656c0fe2b81b72f2fa8967fb710af30d7429eae816cc5aa26c8d5abf1473c7f10cef569d9f631154a1e433feabdffa4ab1a1c2c2ea482b99a8448bd5abc3b0830d4f7c9bfcb3982a4a09ff969a6a2adc93f891e7bd0a7fe51dc22d4b2a06e65a2b145713fae05ef70c33853c2e70acfcbe1495399ee138d65cb0811d812b66fb08f397699ce013408659962f1016fbb416bd795a00772e7a96aec13f134fb924c7d48630c4304d9db0d6b2ef61db31df3af9dd40aaf957f9f052749724a97bfcb83bb140adea0516c8e414166434795f3305e49ca59f38a31c91ffdd6455cf02324a6d06381c8088103ac2b1ff841e9fc2d7f52697c760aae78bb2f35a2ee797060d7c179462b34a24dc64c2bc1dba55b28bc7aa0e27202e9c6ee989dbe11ca2fd5cc767c7	6
5	h-e44bb09e64bd	4	default	t	2026-12-31 12:36:28.431506+05:45	pass	f	1	0.039330577999862726	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e20583235353139205350587774615a4a3447477334697142756e6254416731396c46707a2b7573416841484e383531766f42770a4250556365634b72502b372f484430326d782f66387959485735414a494b4f6b794b6668717a6f583039450a2d3e20763e6c62715c7c2d67726561736520412c643720655f5f262d714b35203d2b70383e0a4c654c6f3072514a0a2d2d2d20633138545a52325344564a544c717142384d4e656a50776568624b5877583644656a68644e5274624e47590abf7ca174ed795f98db3dd3bc6215fc7ccdf7add48e61b575c41596887f69b25dc0cd906c443c664c99716d651c1aa2f2832d8106d3f4f1e1c240fcef08e43bf41e1ffe90267dbb792e0902176c8db23ef2233654c835d8e808fd842507563c963fe6a3cf9f6efb5b1e4e8e6a731d1d2b13b9db3b3100f2272db38a4901c863a1e9f01b595ccc3b1410d965a8516059dd2f513278ae3a2f7bfe374cf759a9511751eba5bf045e5edf0874096b9962c1a7093aa4c65253e0c751919696de88a709a90eb37a41e6d48594c76f683a07662e015db792458817c0d16411d3177d23b3318072c76ae09c992756c5b18f22330dc895aaf10715577d751ece59c2cee108a3e31bff3b35c6e2f65f518e5622928c7b74f1287d8d75390217989bac4cef081aaa2ba0bfee354d9e094aff7a95e97bc44e34c219289895fb7476dc731fd882d88251ed69c87f1ea642ea46bd4a0ecc95427adddf8dfb717cd3e30b1ad75541ddaf66d6d96fe7a6c9bdf52d4bd922d732b628024b97c3ea35f9a33ef672285c551db9c3b95c0d91435df8cd845cc49fbac993d4835f92e477b018e4250ac4545266c0d377a6161bdcc40294b0a27b824769ed1fb0cb5ab6ffb2ce928abea5441951aa2fc9bb4f7cce588f74b30aafac44c086dbd2aa311cf355412508923d84bb013a9341033f19714598b4c3ca3058b95bdaa64373c4fb8095b2c9c56907fa60810fecb58e5c5945dbe25efa0082ca8601d3cd40b2b4265f5f655ac3b82e44b93a26d039281cafcd8ecb2c7050460d63a560c3ff5dcce31ba0043dd150daa53f22d8ffe54a6c770250eac7468d7d6ddb80111891a63673eaff85860014d4ef9183d92a619cb1b35e987f66c03219be4dca10d92626cd330e5b93fb071d3264c8c68c857d642c95b3d72adccd41a9df1c9b06a9cc737bb57737499e5df3704c580eecabc37cb66eb770adb948036f5806d1ea405da9c09db9303c5c9c4a5f3b320435f51d3d5a95e4062671d54a340180f7a0694b9046ac2d81d53abc98a50819caaffe0a2f1db14d5f05f0ddac8bf92d39c911473b7336fab9fe7d4e7e23af4ac83639b2166fddcdde840bdeb41a1ac73c13851a07721d1901739dbde882ca2595c9de92aa94042b8826eed1bf29f679b79173fe7469b96d7bdde3d2cda43033ed63e69fd128069d9129e07f0095eb7004b7ec2c3c48f9f75e2593d13971ac5f2ad1a4fb1249221be690d23c9a4a3978cf3899791a264a53c7d5ab21	6
5	q0	2	safety	t	2026-12-31 12:36:28.436521+05:45	pass	f	1	0.037223723000124664	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
5	q2	9	default	t	2026-12-31 12:36:28.923973+05:45	pass	f	1	0.015972711999893363	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
5	q5	9	default	t	2026-12-31 12:36:28.924222+05:45	pass	f	1	0.019015663000118366	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.0024138209998909588},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	6
5	h-4046292b7783	4	default	t	2026-12-31 12:36:28.454184+05:45	fail	f	1	0.04231353900013346	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e2058323535313920626a2b626a596b3539647869483876626f52547a6858685031574d615937536a525a4f346d4f2f6436446f0a4d6c664933443748524f4678384b4f47507771714e43306f793259534956566e75735969516634797341300a2d3e2021383e34742d677265617365206c4a5e2b2d666c4e20243c236f255d4a20424b0a5649632b45616863793369554b6b4d6745354a4d506e6e61677a706168722f6e59575534696a5548684a6b76787655596666633454787a6567436c356136584b0a4e736f4d6f756579736651596a57667a646c5470765976706875395a3174597143345a673569643555576355574a596e426c7644506b3757466c57782f736b0a2d2d2d206c31716661674143697a4b744c683277623250764956695a667554614e724a4a78576b61497654353564670a7d1136c28fe3e286885aa4a5adaced262f1a5f4354d493b7171c542b1f44e519f1dd5b3bc7e66178efff9e3592825e5603013b4d6716e2a06560fbf4e3ead82df04f3c23b9713a4bbb69d8a4263ceeadd0e89e4c91a40f6c6d08186c4e3f423f7530bcb92d9ee1912689ac4d72e7c1c4c3b7a8125ca3c0ff7c73119e96811de3362a48ce67e1200665eedf7e5f938482c466352a538255161c603aa6778f2182164df6becbd1a5f042ac55b06ce519c1682b6aad6e654d084d02251c0bb31955ac39fa5665a0973880687ba2410b988bbe92ac61fb1067fc43a04d9fb680620ae7770a2f7e40b2e7de84c250618ff41bf8db73461638bba5a7cf8dccd1fc8ab6436671ef9e7fd7ef6744a66d17ddd1161f1647aaa22106fe6db011413d1445cf3fbe9599187c8c4e57e831ca5094cb52391b2f5906b58b478e3101769f23865795c443cdde355f3907c67b828fa2b12f688459fdaa6d3b8f14f9ac9efec3c20ed965b1d979a51ebb28cd25ee2749776fbdb0b356d0250a827b08a1aecfce2cfe9107dc531cb5c57619d30051cd43233fa111de788a40c13f08ac058706e0ce29abf93207baedc2982fcbbc30366f3d54872e1d1d72febb51d550dcb63977132f9e6c3cdb401dae52beee514861dc1561048758a43bf18bc3cbe5e6b8e4b191246a4f863f56b1bffa454a99c8258dba82adb61cc94d237236263972b67c4d5ab39b5450d6103f369087bc663ce07f52bba980462784e3de32349abcf4b7007ad936bdcef5e482984bc19fa3b51110f0147d283191995eab155019467daa649c5ba420466065ff7b7b6daaddc8ac1a229b773eed78424c69af92132e5e4f8d829ceba5780c9dfb32609c08e8075dc7b87db8ffec262c3a74a06920cfd1694c029fc4256d53435ec15a8dbaed8d7e5c32b9ef85e5620356be632fd7ef6e9a765abdca66e1a8d236c9b8041a947b2865c15ca3ec92db761c4234b8b5a71a3a2ca68af9cd9693690db25566201de6c051417ff34a16fbf00817660f5c796fac6a5f79f3cb2d3ac810c294294a7df861f0f864b2936ef1ea4c8a1dc7457a58a6676255d3d65c01abbd6f8159f393e74293c8aaee27f17b7a33cc2e90df4d9c77816b26eeb8eb186a33afce56ffa5fbc1e941d5ff13f5e098f19dc0088c35a9dc918185ac0ccf1ac83750b7f0fe311ce8ed91a55b3d81dc02a9ae6a3ba51e9a70abd14fa94be8101b244f97a2dfba80a64877da7d66d27e348fd94fa0b7fed9aa2149ec2c6b00d0742390126461f87254f52f5600d959b7077c93d426b695fba07944dd7b4f0db15c55045d945a5d1c6b7187e51ee2c57859e2a2d10ee4bfe91925	6
5	q2	2	default	t	2026-12-31 12:36:28.467475+05:45	pass	f	1	0.04745587299998988	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
5	q3	3	default	t	2026-12-31 12:36:28.47545+05:45	pass	f	1	0.054840234000039345	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
5	q4	3	default	t	2026-12-31 12:36:28.476083+05:45	pass	f	1	0.044072062999930495	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
5	h-463105fda810	5	default	t	2026-12-31 12:36:28.484859+05:45	fail	f	1	0.04804507300013938	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e205832353531392050566b47546679304f5745344b7532583630486946463355593150725a347467454b71554c3743783342340a5a426342335a42624b54514a376756674b7631453233506d3743576453494a714c687254776a67756d6b6f0a2d3e2047537b65492d6772656173652069385c203e6a7a47466c204d43750a6b304f377763544d3458635979703638476b646972547543715a58372b37354b62506a3347365669744c54576d517772684473377a4b4b50474678474d4848370a7753734f564b37487a6b446975474c4c3354613476670a2d2d2d20377a396e4475677669476c32447871697a2b786c2b43355a7353794558383830486e636a4a735446506e6f0a9d133c7a42fe657bbbc5a6b0e46eeb060b2e63faa7529d6dba93a85fedca764fead0412db6acd0555cc21a229829d4fbe059e4b11a762fa5e368971dd7a3169792ef94d205c20695174f7387dc75d00d7e506ce81fad85e4bd84d4e7c826d2c44d5b62a9aae0993af8b5ae2269bd2fb5bedce4cecceb79d6fb466a360dc59e75d4c974c52f580bec992e3e35903335e31f5f252606e16c6ea89674c653364e4ff6963f09c59e16da31c027dd1c929dec448e919d415ad77372a546de0798fa2dcdfebd18fa9dfe8e52e31c155c87c7bb0a4107fc89b6b1932231d19a617cbbbbf95d9be72a6738b48aebf752b8f8135d060f5580a74296661030fb2a4f1946b51a0befef5886d6c7f60a2ec28bbb574d7213faacd7ba7ca40be98b9e5b7096adfb690d7e35ebc4850de4facbd19edc47b40a96862e56276a25f6d47b05c424acb264b01799bd1a17b5e5c427411afd4befa9fea9a61af3dd025e72bf22bd287d01b19130d2331492603476c21f7be418a987e5e11e3ec5a4aee5b7bd0ac88709ed3ae1bf9501a391e2154e5696a289aba991eb375529fd87b12858433ef18028af3f9d54dbc7d3d59c1089964c450867b262d50c0589fa36880b161582f437f4dbb9ef76f62a4b73d6083bb6a9ee3e150c6e929819f084d4a8387d921e6bb9b9c42be4f598cfc06504cb9b19f6eea2e249e0e83db12346c586b22a103ab0cdcf43ea9d3f53c22bb8e516e9b4417353d284de0ce4ecbfe4050147e3d053de5778897dbfd0bec04194f678bd41fca75143a2a2113772ae4945e1fa0b43d3fddacfbafa9293ff33f2f8a964ff035d76d509d5370bcfeb26f6768860a387662bb9869f7a52955f21a28f31188a2e49f9590ccf349b954fafbc34948361de69065d6d51db33cedbe40ad957e55062ae3981db00e0f9135720f948c5d4fc0ca9ee27ab19f78df816638296add021304e1defa5c5219f44eee04aa9c9c7349118286a1fa6b902cb350be0e751073eba641eb91ad687ab2c80b2a4e642c1b45df505baab000df138efd8a53dd6db52c135464bdbead861f52f2961ecce60786f7b651cf637a536abffa7056f7792d513d336e787bdc3df75acfac45f42caddab349e5926730105e11cbc9b71657b3abe694b0f454e40c66c386f86d6a9ef1663c200bed7525c96ef2499c3007fd0adcfd9c0a9ce1906efb4b5b8766ab105c5adf2fbc47d480484116af37fbdf8aeb974c6c38dbd3910f118ce027023ef086b2c5b6b7a758f838ad5396de5028b7405fd3aea7aa1657ccf2e64f57ada733dbb976bdb70d37d81efda85bd6bf7a43bc1b0bac55faea4d1dbafc420042e98a9b47251a8	6
5	q1	3	default	t	2026-12-31 12:36:28.527426+05:45	pass	f	1	0.07630997699993713	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
5	h-e44bb09e64bd	5	default	t	2026-12-31 12:36:28.527638+05:45	pass	f	1	0.0756827699999576	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e205832353531392078785a5338764b694433615646575437485053556469514b4677643041676e3472385762466d41686a58450a654a632f694e3076537146324235306444323969526e6e3768463862576a742f4f724d3353526e746a41300a2d3e20226e34244c2d677265617365202c4251693f210a653164754b7739502b332b686b3441337776306a416556784a62346962654e70364b566b5554636467584f74523772653262646f76410a2d2d2d204b61666e63454734734454734242422f4d42485a733571565858543246414e4f4f79526f6f584b505662300a362ad8527d1425a2e11a5a4ec7f2b6a4e205b61a97f36823b4139a501158984bd97585a1fac61263d101365198fd3a0f9cac7d699102cacb2ac7de76eba1b6ad63f77f0d96e663a0e36c40f10d08ac1bbd77b5143431589662f4e235c307f97c8d3b5115034910c04f52009b538805944ba3959de09fd2a95ac297eab3042bd235e94fd3fda06bffb471c4c0b551c43849432444e4ca002567cd86d45bc3d684ca82bedde9b8b55cb96985fca5427441a437d4e1e6851dc99685c169e1407f1fb671f52151819f6d7bed9b161b12a149ad99edff639c9c8f2ca9a39f9a813a6c00528237b14f4e73e4270362fb01825bb65913a432be09f372bbd9d21fdf137f248460659190c9035c1ed524501131a8f3c4f07a72570ff74f88c8a24ded7515a0e4af137bda16cc0e49446ecf8731c4d19cc376a7159e63565c7e2d5f5f1448d1fe07c77c7cc45d5a6ae5301295bb8ce436208b09a77f764f6970b4e453e5abaed5dbf1279e126924b8db4e93fb29683f3b4f1beeb4e3e703590509d7db387d633e03075a9edc59dc9178ffb0c5ce044be1d1b669643e46961313326cc2399a16ca65581c996c4cd7e0f6ecef796bf922dd2d89078beb37be7cb0f91910c7e5f4f15752eaaf797f97caad501c4a0d251a321b9ed4e0f7d70a4746e3d659d81edfa1749b6a8e69fdbda5ea408ae467f5a79b24e207db8f6aa542c3f2f386842e0ef63c6a4e5dfb5c3e47da6c3694267dd14c6b6f35029d19d592dd61a4d6c2e7ea88a291c7fd82294fbcc4d027e13468629bb37509846b1bf8e694c6e498758480fa4c08158c567f206b981a79439f8d88fa57e8def5350aa002a361773b3000483bef64eab0fa791d4d8793b1119c801197cd36086d5d2d74f0605148d6f30a2d0053ec4ebedebdae4bd2aabb026c09e5bca457b5be054f9d6d018fd6c89d0ec7c7e5e1f527aa83a6aec5b1c7d7c6e30fa4de91294f937632c95c49ede06d75b76e604410cc40e4c92b26292db8de0708ac0f08013fdb454c58cea4df116877c6807a5f43e300354e94f0ef651bcfc1ba96890a7c7aba3f80c0e58dea56e0d18bff558eb4208c76d82504e19fc5dd1113de280f2c5216b1fca31d1659730207d93aa58d6bad3dcef32808f941e97d907b65124a60e9b8fb04c2138354530f1fbec5208c280764066839936ce7d04797dd08a206bdee65c3b1975464bd456a0b5f851e0351b2b2a3cbcccb4a08eb3480baa30f719784550bd7f211	6
5	q0	3	safety	t	2026-12-31 12:36:28.531643+05:45	pass	f	1	0.07695183500004532	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
5	q5	2	default	t	2026-12-31 12:36:28.531936+05:45	pass	f	1	0.04704452900000433	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.07213621599998987},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	6
5	h-04c6d2d154f4	5	default	t	2026-12-31 12:36:28.5321+05:45	fail	f	1	0.06439048199990793	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e205832353531392073714b393261767874552f6b5051416d626f416e436d32304151617451504b794a42535533584f7a5a33730a4468556c47496165654830393273572f7241506d417a34517261365430555a63314d476a324a4f53386a550a2d3e20683e524b524c47572d6772656173650a7656736b776b442b64527a7259676e38386d736e37703348385977736b35743762576f790a2d2d2d2036494672744130524836676b4c58444a735434482b736f4332684d4e476f2f664e70384b44312b434155340a2970f78d7d0c4be61d771cae99d336b4528d10d5189f833f999474c47bcde49000686f404e6f11ff73323b6189f5acfd41b53bd8816fe4c18dbfde48812138a7d905ef9761a2feb4185df7f610ad9610be89aa913e64ef3c8d34a0da8e0e7da9637f291c96b09d958610aa675363a19d5ecf81f8d9f5e52301548bc71b73235a30708449a9aec24e2e899d32fa5b0dbbfa0ce6d5ece1d14583a9b32726bab45090c89d36e24dc228e130aa664c03cc81869a778e07c08d8319e0336445dccc958630e9ce8fa4adfd30f5af7f0df63d95d4727c1449224b1889a8b364f4d93ffc111115db5a96bfdf45e61aeabc6ba0b736b2cf8c1f4d68b32082fc27d8f8a7599a5c75e3a63240bb73dad32ba31f0fc181d108bfea139e14e7db545c1205d0ee2c07cfedbec4f5acb789d209ec5af1521040b5b64447cddce8e595f2b7c24a6dd1b04202869c4726bfe3edeee5c02c596c393fab3e385171d764ca69899be0e37024df88937ee27ccf900655932c22fdad98b828eb8e86262ce36e8703b081dcd143fd1e2e952a7e96071f71a8488d84e2fbbc44f30ca47999b569fd4399026bb553995c18cd1fd9a79930ce3ecad6bc088b8f133a3f6e4a770c2970fc9df3d87e598f61571806da198e83ba697540a633544659a682cbd39e1c9cf984cb52200756b261afcb529ac443437605ed2281d1ead40abbf88af5c38a058e361d4a899fbea6d851cef7f19db1cad78ddc35ea0930d591dcbc5138d7c55ee1e62c53603ea1298dc28aea905df8a165d859e9727c4aab232bbd406373e7d1a60fc117f8c31cc0c266c7566f20c886cf46bddaa6fcd4b64d95094a64397ba0efde7ded299e174592a0c69c3aa8555d291b1085786c6b00a24cd48f1a3b589e13c4b57aea809d458f4340582969b5c741d83b466bbe1d15f73da29322fe1642376e983df37faa84395aa259796b8ea94db2021aa1f939f58122287e5d147b69b8d1bc3271ffe5d3021647d0ecb66b4cd4274a65067d9c5fe40d04c8606db7a98ad1ac68c6fe13337d94b7567c64b83c26c8e3ef1507a2a2925f82a765e92b50ef597f118ac9b0e4dcded65426bc383eb58023d33019bd6fb3a100067eb81dd478b2699e9cbcf52c161636f2e162bfc3489c2a19ee598d37758c6a99a1ddc88b900dfcc10851a492a88ef5083fe4b2d72a3290ed35c454d26bf3779b70ba2827a199f07a4a42a6131686b07f0221be7e02a51ce054e101da5c3be3a475c29731ca92f1fa519115971d84fe4565ac6a0c0951e1e1f9e9949c44929abdf616cd93afddf56d81399ac604c83ad16997c1b399f2ba768976a73dfdeeab52391c0f451422e0	6
5	q1	5	default	t	2026-12-31 12:36:28.708886+05:45	pass	f	1	0.024355018000051132	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
6	q5	4	default	t	2026-12-31 12:36:40.395562+05:45	pass	f	1	0.031862753000041266	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.01553561300011097},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	8
6	q3	5	default	t	2026-12-31 12:36:40.395821+05:45	pass	f	1	0.015016387000059694	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	8
5	h-4046292b7783	5	default	t	2026-12-31 12:36:28.532457+05:45	fail	f	1	0.056779936000111775	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e20583235353139206d5771663754784b4d312f4d704d4f6972303170576f7a494d4a66496831666f642f7976792f6b5759474d0a73656a3546795347734348624867386a6d5434364645794d5859494b37556f684a795667764b65734973450a2d3e20415e73522d6772656173650a3754307965384271706a377534635446654f56697753546352466c5164486e685459495646514e356c6c752b4c4e62374966734c646f50662b596774336144690a6f594532436b452f5942686a4379484c5136547a2f3132366462537739633237536e4645365254307967543731706770377533615a656269776f41430a2d2d2d202f4571394e656a68452f7853676536694435333235706e72374f7a457656443267314948746233587974550a2272f9b62b4306460dc79f86884a8e8368b90c1a4920c0f58df28aea8243e5430de202e9aea9edcf99e08b76c79a2849a48aae5838909cdc323885d4d7c2a7e1159858c45a3670e4c4fb0161539645280be8fe098f28940473fee432e65f98ef56082cecd0ed668ae54c7d2592ba7844af6b97f63fb1a129cf59267247d2e17c234ac3d4fb4f7e2424e6cc0f0bdae58005ceb99fcacd0887611e117675f0a7463084553e2546a1a0cf6b0f8caa80da6358b85e1e0c5f453463d5b2b11348baa11e2d8daeccf89414b3998069c0b779c57497fa7aa7c5e2547fb490f6cc7a71e1789ce170780491103606c7810481334c838412c76ad5641c5a28f5e2c8c47910c36e7a3efa45ef6edca8e73a1115015412347425e5af537ec75cc174271e894bd909c701f38d28784e512b004f04356408de8bbebd90a5968a352b3830ec522e9ed1ada1519129da08b8265af72ccd0b163017b869e900d82562b35040ffcec32bb985d7782d313e78b2e6946693246b2826ec1a37ec8f34d3c46c64fb2aa56a5c1ce380595ef8d1278da1a63ed0cf089a68aa7fc52b06b4ee0b44f93722a2318089f395b88980d0b71c900cd27b68ac7ab6e9ccbaddd71eb983c61de51f66250d42982b3b7313500228f993cf2c34ca7c7d262aa00c52e1eda7c0634ab0c4dbb9d427bf28223362a81b8053d867f47abef9664ff5c22a8fd26a2a7c76d48d7c91e1046fcf03bd135c6530fd4854fdba63b68bb6369e616d1b7cbb86e26f933ad3409e034a285979986405eaddcf81d6983dbb34d8e68c3368840bfed537592be4874ab45fe6525b5e559996b498a7f2168a08c46e33d019853c01bfce08366f8177dfdc45467ad46f2f4dc204be938a5ce2cb658b0f928fa649448c9605ae123fca74984f642e489350a1c01fd46fb7b483959264f551a672e2caa17ec1bf78de202639b62819eb705131b8b41d132e3993a9d51b3b1bdf35d0cd361ccbdd3239994b8e5133ad1228a28ec005fcb22708602c1c6722e9f96feff6cc0705d6caa5389b5ecb7981808cf6e949e26e8c9a10457958850661848c24376708bbfe7653e3bf79b68decfad77c60454a75f4c91cebd57e4b85722c6eb6d82a9bd8502b5f9f215b3dbd7fb20c5adc57bb079860f383b342bee0d255e689133a55292c83a6b609e704b42530b0246758c5c3c57dd28a16d61b8f17097a47dba0a0b5dab6424e2a92066dd6452d7113367d748b75e1db8fedb2abfaed6f20b1ca53260acf9200ea962b5f035821cb6069a1f1ff4454054d15ac7b1955e5b055848b8092ab1c48d15f5b711675d42212659767621d1efd34ec8ce5f1e43a5fc28f5ab459	6
5	q2	3	default	t	2026-12-31 12:36:28.548627+05:45	pass	f	1	0.06322752699998091	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
5	q5	3	default	t	2026-12-31 12:36:28.549014+05:45	pass	f	1	0.05653604600001927	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.01600124800006597},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	6
5	h-463105fda810	6	default	t	2026-12-31 12:36:28.681447+05:45	fail	f	1	0.02211380000017016	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e2058323535313920346a6d596b3332463074594f304273515266486a554d4d4741366359704a6e413246727a784b4971456d590a58752b6c757a6a7357653242384f6c664775687367534f6b59324e4e4f644b45484a3070457062757462590a2d3e2077744f712d67726561736520410a2b4538657349557051354847796252414b2b6942344473782f37746d43312b2b6f65396f6c316f5450314375564562326770366d6f45364152677571756a51370a4630434132674d420a2d2d2d202f586956694d4e755053674d6d34695a387767594b4947305a503767636a58763242484e434146527a2f6f0af748d2cd2979f5617278388bb043bb600412ab79c95fa3fccc7bc4dd31511914db71a1000b8f062432a6b829ff8e8e5a1cc9aab27c959a59144359222c526966ddcd147ae2741f582e039487ff47fee209936885f22bb4f47069ab0bf101b9f152d0f066970c3ebc48a3c0a33ccc1e42d0aaad8c756aa50a775365173c81839bf2ac512c6f756ce49afe11fba42b831eef9d78f75939f6717889342a4c991eb14ed048d35d479b167aba84698f8a725590ca330f8de151e94f0ed2031dcc4048c630a4dcf952cc906a05e0cc24541b2c71566235678273b02503c7bf0a967f60984d350624de2a6ae6c76bc8dbbdb27ae8c063bada7937a115938a97bb41dce578b21d5729cdf56de40eba2d1f9ce202c923ee6a0ac91d6f119b132375de805ec1f937ac687c54003f43c7f4af1b36773a3f42eee061c2a5668e97f864941bdeb30328191603962659ee6e32d5beb075ef549a214535ff7bf6d2009d1ee49fafcb003457a1a621a5e3b6b1d02b5c8ba117142687780a225e5ad62ead9eb51df24fe0062b3db60c54d077eac2a712ae0fcd7486278617ac26df46944fa789768791d80f194a3d8fda153d35995a3f58b4933c280ab2fde53a5cf17bd96a6d22bad0580dc2024e8dccf5a740cadbbd4ce93d9030a8e75f184efab954cccdecba0aa2eb5226c503cc1e6b2704fad21ec2c90138d4c54be08c350b4782b489befaffde74793b08775cfb9d4658756bcd49050918df3ffbb80d9ae9b6b17947dc69cab2db52176c18ecf5abcfca2e6ec6c11c202ed9703c1666c84150f9bac4a8dc215768297fe15d333234225c4d9d143c79211c6318cc3eecd87fd10883a4475e4365b1ad1b0e76356c95dc45833a6825f68ca5534b2a0ec815c16e8bdd8cc26c22ca166ca320c1232ab42843229044f051337b0c1afae3eaf28a0f0423beb8857d21b7da4c667a09746c5a435082b09ee6bacc264219ea0563b370a2596d2b0578cbd6f397bc46edeea4a25744db2058fb0133a63f2ba624c40c92ff986f1d46d2dfd39e11723b03fece5eb3496efd5e1dc6de2e42b1db59959bfc1410921d459981c169a3990398d8f9a905a0f54ee2a5695374c44ecc2d8b1fa7c2a5fe0baba7d2c564c5d77e705648854acc3d9b34bb929e3ae927a642b048c8185afc1f4fe003981b8d04ed9bea5be0ace74b1afa383759731d9edf3686d90f9bce4b0bbf4c632666c0e328e4605d46e7d6e3ffa1f641f8772d4e574c33d527e08de74ff1f0be7e8918b17d9515307cd7df261c00fac197b7f98b82f815a4974249846dd144e84187b0594f218f7bb59432e7affb65729a818aac0dacb01be0b18963a5	6
5	q1	4	default	t	2026-12-31 12:36:28.683026+05:45	pass	f	1	0.018427851000069495	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
5	h-e44bb09e64bd	6	default	t	2026-12-31 12:36:28.683646+05:45	pass	f	1	0.0118513019999682	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e20583235353139203954737452414f56773166324a655870706d6f496c434f344d536e4d45414968766447546f685668396d770a7145644a38625059386f364a6167497273533468416d4f753341362b6c4347706865315359352f303055550a2d3e202225696053652d6772656173652058680a41532b4b62515376342b2f56324950352f4c456665394c5168436f574b72630a2d2d2d2053574d4d636e5730342b42446f36754a4a4a3778557a4d44662f7063574a4f5463626a6a5a5439647a74300ab025e076e36eab64be34bf5126439d3a8168ca7e630d8752dfcc9127776afe8489c47823840b770b53fe6033317e5b8c0bf583d9f9e868e499ac7086b08c5654ff7f6e1d8ed6e43384c7f31d36e876df3502b73820294abda05947694f3da9bcee3e8aed316b4e07a5de4207069bc33092c438879733efb213cbc6270c3dada26bf801aeeafcac906e7defa592ad973b4eeed21c0883ecddbf96afd99ccc27c984c0d2dec88404a432b94f45e28ef7abcefd8dc7ac909386ee1419906ab53a19571d6efc7b50dd395ddf3601a00e98a4ac2c57fc5c2c14ee2e0db57e49844250d9b4355a4b18a5df68f32c37c5a23f7a1168a9b794c2c2922e14903dcb30aac2163692792431a3f248b5fc3df3ca428810c4323b7028114a9c639229d0745341bb40b0cdff53e080ec7ec939c63c135a632cfebc0179486d5a1f1dafeaa825fd55747ce90d551995d0f94495f4dd1df69d3a243320495f68e1cb140ef4d1adb34d18a9d3e61e0db3b5a652bc5e5ed249fc2a7e0b647dc5c8ac4f27fc4598ad8b1931eaca4cbf855943d05e163def6d7e4d75eea297cd4312def26ae57cc2ef433c87a5df1579c9a01ff6e676055e7c5271333d1749c5f340cd96e757a0bd179f0749a7ef1577ea6dfc1f9c65012a3114ec809c1da59ea78bfee7a178b4db3fafeb67d691e725e3e03b30d466833433afccc2f136c6f206bdd91e7b366e0806b8eb4da82beb253afe32e1c7d8c1cdb901cd44a876f2709cdc485d62109d6ba6aed4bf7e6142d524ed8298473a09646def44b8c92b2c0a1e8a487a1682592b335b745f3f730762f596d84075d0aa2bea944ecf859cf91ec68c5224511a5b014c608bc26cb508e1c542daa9ce4af35cf306c5a69932d58e0f19fc81183778f95f86c13e7b6e44c38abbbfa9e6ab423e898eda14baaf8663452d261f95bffc3da45e8acdeb0c7ee244e5f9ceeae561aa8379ab7c4ee9b83f5391f94a7e1f557217b8cb2a2641e0e2d18888b2a410b3fc3559f65c89791c77cc6e4fbc8631b0ce93ad55112968007f9234b4699ebc37b5ca5f9707e98c1ec8e4a1c82fab9022658b7c438cc7d889f33ba0d2d6b85267617a10fdd0c8a14334e674cb1f46ab23b4c27816147588e2879b5ed962827d094e298d19ac6d30b6d9971cf35a0537241562f99dba396696017e7edfb104d8e6185b3e4cdf630f0b81c8b3d3118719e2946c35e290c26cfeca7b17ab94693179fd49e01c4823b99dee9a35de716d	6
5	q0	4	safety	t	2026-12-31 12:36:28.684381+05:45	pass	f	1	0.008512249000204974	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
5	h-04c6d2d154f4	6	default	t	2026-12-31 12:36:28.694774+05:45	fail	f	1	0.018485799000018233	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e2058323535313920554a5a7969716f786e6c5249674d554e5549527a37314c36334e73774177484e53446e552b346c723042410a32446c6a6a2b385a69704773786f796e3855334c6145485a6763704a3668365866534344614754364c42590a2d3e20743337442d677265617365202e7147742022206f28554e7e443f5d0a4648777231493938666c43346b794a566c576b397169694b476a54693251657154457157587361576442727072585058583568474e536a556a32724d70546b460a0a2d2d2d204e2f56455a5a502f4f4f346976785232376230535975726a786b536c737157467736336e634672443453300aaa1d6d4da7a8c38c10ff6a9d5cf8068aa47813d466025c2eac266ccfbe5cfa791cf16539ceb0b2c2a0d515d350fbaac4cea08d818d84d9ee2e7965a82a38f378c7c11db260fd198b55855e7058b1f5b8f4339ad024b885416c6c49957665329e296e09b8e50f1e2a272f6928bdf4e5ec55a049fbef2d6a4bdd9341a654c3e38f351e4d535f7b028bef88981619fef1e1f1b65a3cba90eee005b4aae71d4a1c38eb3131d27cda797b52570976cf2b00ed5ca80a01d9832498d1bef701b60d482cbfcf9a54104f8091fc57f661133f6d075b772cdf31c1e15918d45331f715ba9242e0c902a47a182d99621a86f2f84e97834efa76400840d3775a47f12e2c70944e804fa76aa7da2a45b7de321b78ab785509ce32e5d0cc368f958dbc329e50a24514fc94a33546ee507a0557dfb3adc949eb08c97ad08fc680650dea5663a0e0341584f87f08bc396f1a64a17cdf4bdf80805ff647a563dfa4f30072ba080d0538f8811a4b915899fbdc1e01819defe71212170063fdd87fef24383909fc88c2e9a81ed7210280a821b9c956f2d7e83a74b4851e3b058eadddcfc3434970a396c1a091b2e17eaf8e7a5882860462ac3ea5f168b9cc3da4abf0f6d400e2ababf55a427351012efb0693d1078b81f9298fba4b97fb90a767f749a7bc64eb86ef812b57187131b0a4c4625dec1e483f72d47a77e406dc682571ea6342e3129614665f0248a0f58cb4566cdf123af303e59b199cb7fe84301b9123e1b433779f305b0715bb1c468fd705bd3f9356c0ecae445ea2a6cc886d161b110c37045b68b6ab30af7d68d0c3d0ba72b727e1c798ce4dba3bc118a89c8b322472fe3c16f1406b7eb672189b39f563d2a16f35c1081f54d877b5261611399b56794be1e1ff3e9b500f770ec74665f04eda5eb958f05ffdd297fbcc935957f73ac7ef337750f5779b64f9c5f3b5e7f0bb2f056e4809645fc90b08f863d96b73e228664adea692ca8b60c44eaba264e06b39bf1c422fad96dec1573c0a61c5423273f54e7e7e722928aae9cdf3dc3f8ca1d1c32414358a61f25088bf8aef6c66b710d81830b15cbf5774dc9fc847c84440d66207c9921f4a3f3cbddcf6135d8d89bdf3054af39a280a094b6ea0b7843d34119b4b568bfdb8d46363d8c71597be4e3751c95acd2e8298542ab5424b146d14d1fdb89400f9edc5a7489a926925df6f339383b31c145cd5fc4dce850f01583a2437c98dab50edc312ef88932a6b2d62a2f87b6e0cdee3e4e36193a7e3864283601ca639fe82af5bb9ea4e8ede36226877dc041d7ecf0036f3037f0f789d3cc99795ce57aa142eaea6ed2ad85ee2c2fbe37b22e25c15	6
5	h-4046292b7783	6	default	t	2026-12-31 12:36:28.695787+05:45	fail	f	1	0.01926644800005306	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e2058323535313920716c7465336e466a7a43364d4c4544427a4244494258366852506d547a566d7779537954744b325177314d0a594a6769706258454d37435342706657503231544e3435452b482f375431646e58706e3442487343774f410a2d3e2040212a502d677265617365204b6f3b2036480a447a4f784863776974767348444c7036346d357277442b706a756e476f71624e324244505a6354664449380a2d2d2d20795474716c5230644d42765131543576764f3832344537506b53474e31394f773557337a565247704962380a4971bf4860e67ed7612f5ed1df3df99873aa2ecdaaa9da44bb086dbb10f30238e591f94c1f6a7e805bcd3046f23489f4ca94a1c3e7660229323cea0102f8b90a6caf60c4a1ea9be7064a1a58afdaa036d220fd130bc9316ff12a5d9f66994c8dfc7bdbc57511ef13dfe3b9a782f3cf2fbe05f0489cdee6343012b2019cf63ce21c3623893e5fae21939b7dd03301ac9ba81e4db735bf64405893160d994eb0a5d1c2bf69f6c1c3d260abb173413a02d90d1bf834e84a7965cc9b978c6e046e394f101b36ff23f0f19eded5cb8a5ebe5a85d19b58ea6e1490897118bc0ef3a804906b0996808ae406f0fda2a20935f218c3d9e69cb51137a767d143349362914f3b160ff6a63ce184af53a1292cd9b0bb30ac0341d643aa06ca999771a151a65facbae13f91462b417033310e5b1962494f78b8ae798ecc770933b4596ab91f569f8759fda217d1d753d71bc00dd65dd5b67ad2cf65066cca78c6d446aba0e1dee235b41910bc16b6d7e18b0ba83be0d8de14c1b1cc6e68ea576c8657b0efafb3c42a38b78f7a6dea4873f1a8534ca75b7fd87965256b0f72bea6b32c99fc8d39578dbc6cd264061ea04b3e3bea3457d58bc55f830237e293452b84bc49f182d82d73c26c493ee4f63272fe3ca0bbd6a08d64baf84a5bcda7bc7ea29f205cf11ec109265330a7bd5b4e49b5a1ded5244446c2d23273fdde851818e630935daae992c7d37d8689865d348b887b6c6cc32d9177995cc4f24fab498d0e4b58686df7afe8dedcfa84c754817063e7ef7d1e62f850657c33de997db7f8f01916cc113dae4298a816c5e89d7287b449c88b197aba64dd3261b23e137b3d0026f24efeaf36d9e9e642c6e0cd07885eeb81f811637cb35a346cbb4b4be00f26cebc694109fa7d7cdc1b983597678817d31097d023b0387d13c061c22f5e368626eb0705603f5388e0e9bd9abd26a7b71a4c0fefe23bea8a1dd6802b92ae4fa14c0c1a150f5cf220eb5df0ef66cdb881f7cc6a96b1bd9b1dd3fa9553557324efdb6738d9addaf8a2808fbe61a435bf3b66b5da3d19beffc78d5674c4b3d326810425d191b38a665f305cb54bf4107697949be87ce608131b9d299e13d89294a0102c2b004e310f8a5b58ff505373087d095a60f9ece645a61b8ff3318b00888394be32814e0b331d13b6179f3b72b52ebd7ad807f00799b4cc3cd928494007acac1f2db99c179a0b0e4e5b208eaee0202d823ccd5d6f84893e036a6253124d8bd74f364a860ccbca5d3af2f8de54d240987c3df1df3a4051783ddf822cc7c8105b011712ad48e355dd6bc9a6382d78d74c6d3dd979380f704aa0eddf34330bb7624314	6
5	q2	4	default	t	2026-12-31 12:36:28.703492+05:45	pass	f	1	0.02373869999996714	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
5	q3	5	default	t	2026-12-31 12:36:28.704101+05:45	pass	f	1	0.02145740600008139	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
5	q4	5	default	t	2026-12-31 12:36:28.707459+05:45	pass	f	1	0.024172692999854917	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
5	h-463105fda810	7	default	t	2026-12-31 12:36:28.708093+05:45	fail	f	1	0.02403473300000769	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e20583235353139206b4e4949654b49734c53355536734247634d33656361504a6372347462506656516363797a70666b5052380a394768726a626a456d7969336d537950695639316f41764e463851524a7074786755617652314852587a300a2d3e204b495543757752602d6772656173650a7a34776b723569696c54464464433877516b7661646b682f3445670a2d2d2d20615053376c507a61646472534e416f4b626a476a6b394c55796366654143442f7a6e6642524d33673370300a652342cc57b8d723cf796e0c594b3627194efaed2b12720966686f27fa01c273fa0ea6c0f5caea588e11c2419444ecfc52b89e6d01b02be0c216abf4a52c00b1fd92969b96f2b098d1e3bc1ffbd140a4712ed8bfeaf79cf1bc79848e1d5fd323c0fd18cc17d0d363b1d15ae79ce7d85a4877d0fbf03bb92ad1e823c046dadf3791844973118e6c1503398bdd6e59382e70d22fac432d2b3bfef1095fb1ec7f6034ff6c22910c66e9b87c37599993b182f2d06f9ba448faeaf4138ed6ba4f3f6cb742494cabf0d505fee509086e80470b8be55d45c28445d6858a17a869b28dceb18a882a36ceb2ed31305fef218e791d1b06f84f7ef553017e2f5d07b05f93fbb96d078dbb459190177c5ac88376ea656ffb4da664cf1adfe5cad0c1ad8d0059949ee29096f50bfd2fb03e1b574bf5843dcac6025ce97ceb3992fab1640de6bd0078385f613cc35288066288126b767eb7cf127b6dbde572ee3de45b7c60706f340e7d66d093090509a47963c40d66d1e43d26ee4a5cf7fb89333566c9bc1f312f05389103789be90513c5cdc6ce691ff7df432f7802a630a86ec66b577a17ea140284a130f3339109e0caa2b086cde6a637b7de535c4f39ac4e63df885a856ca06552d5afa6b7a89db7108d081e1a8ee9029b4eef22c9ff2ae759a148678a1c11b4f286afe4a01cf6b5543f40adbfe24764e3e6c40de2425008ecb07ff04627f758b5db43fe4ee9d1ad3d82ea72e42a423702bb8a4b1b0f3a3af54a06e45a252821796e8f002a5a163a3c402f8753e9a0b7209ba5d52b0884fb1a435c421b69540e6c1882e7aba56f5f0d83a1dca168857af91de40d8806826e9ac83e787b7c8ebfd182a5eeff02d099c17cb5c4ceb7097f1619ffc52aaf72381fe9877b6f428e171a0964057392f309e1ad0c3cc69afd6f1dade095224d9ac69932854b06e896c85a0ce91332351f2c5766ba1fcd65a14a76d7957c38f2fc6a1c355b456b2367abdbfbbeaa902fe81f94f0fa0db39f3857729d24c6633d8a3dd3dd288b6a943a6254a21a76eaac20282d486afd1473a0a6dde810496458477a0b2e03f051525087568b7d360661f13408d025537936e1d8d4a674314bcc3989d204a7af70a1d55171261e7c13bf6bd3785cc1252229b7d857c9357dae6c2051a77419761084c958371c698b95b7ec5d49c575f8d74c253f5af93e4e2fd51baba012cd8f90ae92b7636fc93b123122b4a8a872a0fcad4a16f28abb9f0ae4c76706466617a485adc7b68454a0ce804fe25bd60212d7bed16c319a15954e28fa3c89db7d688e7e13111c94126993a172b736dd789251437fec785b1661c811b926473a856d	6
5	h-e44bb09e64bd	7	default	t	2026-12-31 12:36:28.711384+05:45	pass	f	1	0.016049204999944777	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e20583235353139206155656e4d444d62344858354f59704f41544559615175547a6a2f706b507132754c4237465670772b306f0a5871437076462b7877566e6f51497177527642564876444f4e48506d5965622f426d7a7462705a353436380a2d3e20532d67726561736520323e3226230a6b596466627a674445426171417279354669574c495869306d646542587738436975336153445864363542534b456534616b4a576f736d6d48525958504a35670a62566c2f472b4934344b7a48662f73776b6d624b5143374e516542774d5878317143450a2d2d2d204a72304c4246446a5172626963685668364174456c355448374171493073613432765752686137537647490a5b014e21fe5aeb413fd479efd59cf7685f77458d03f1379f2dffd43282cff0b5dd4280c4b72860f0c7c6356f983e45eb030bdcfd90d48b38ae6814334dbb5d3571aa33e6e9429dc1e54dba70119868af06787e1da9f785f7934001821aee284cfa9c5affedf16cdeec6c4372607a996a8d38ed988a7f3faa1d61151d00a2ae631e4e3a6e89b9ba24a461bde2b2164f3b47fb4f2dfdc066ff5634e52585e8e70d865f87dd8505042a634def47310bd66d4e6ce0015bc5aa9588d999f366ade3ef64f3d2a8ff487b56c556fb03542848adf25d639a020fd2b159c7cedfc18909a3c79d66d0f8e26e4cb0cfb8a547e36afc64ecfa23232e71e71fd6ea2bad6634f25cef22ea033c52cc6c84d016fb02b34182f169b9257c6193fe471c93996ab26f3629b94178e24f879692a5c72cbe6232a89130f1f64272d914129d42d6590f374825d30892fe3ab007e47c15a4f3111364b94780ed1e303e11c250dac16562a47c3b283060440e9c706c3d8c4d5a8e4be1d1965973f72df1c3576d26ab3af076eba80eb2d20e8039271a4ba48990fcd353adc6e4d542dbefd15074209393bec89a217bd1ae3a481bce729b93b58d1899985e14aaf5d20b23a4c13c30d21960fbbab9be5caf48131b6ae05709eb03b47446fb4e9a7b9628c91d94f1c186ebaef08aa9bd3253df16fb08b9043016ba0a9799cb28409f25d8ff133704e7d1b76e1a975785b6ecc8b075606800a593e35ab3cd76012a08e4ca3f7ec0a5c52432493ff823b102cdcf1565c9b82da35634b19d3a8d441d91e1998dae4519ce7938a0b5076cbb491a561a29321b8877c57498e808b578abbea8e69939b6867232e906b7246c6d01c3a8ca1cb3a781cec1b42daf6686616f357ca8fbc2eeabc3387aaa942d244e0c356a6577765840b61489c22cfb6908cd493e267613b258696000e7cc7676a29e82ef906f163907eca1d39817a99b2c351d30b7a4435030606df0827733febd0f95cef74b5bf3009b8763081106a09cb2894382612789b9b5752e7f9850700133f91255e6aae23eecab9cea201551ccf8b5f41553af44f069029213d557ee7ebd3e57b4cb520dd8df96e404debe879daf818b3aa332d8226c8a3a27309f2d65b324b1c7bbf6a3355a2a1ca9a7b17bdf9c2f4e9cc55f69772575fdd463c9f7ed28dafad17bef6d09954f4c68865010aced3fdf673b7317133498a374814fc33d451997f6f5c318e4961297a4ff5e294f48637cd3dae1d0d9c382	6
5	q0	5	safety	t	2026-12-31 12:36:28.715635+05:45	pass	f	1	0.019398636000005354	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
5	q5	4	default	t	2026-12-31 12:36:28.724047+05:45	pass	f	1	0.01879740899994431	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.02705979600000319},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	6
5	h-04c6d2d154f4	7	default	t	2026-12-31 12:36:28.727715+05:45	fail	f	1	0.02394809600014014	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e2058323535313920475a69674d59774c47617a44542f47487931332b45784c446b794e657876627975353832774131384f58670a734c7a4732356d39726274443546652f737958304a35487a5934776d30494a4b4a515a546849316b6a73490a2d3e20534b4f5d3d4a2d67726561736520657c7b4b0a784372786d535669674673566b512b7a70575933364878494e7873474478547249496c5a4c76536864386341304f4e42755537524975482f317665464f6b312b0a6d5937306a5868525a764b71687849757273555073596658536f432b5138764c4a435176646e41756a61490a2d2d2d20354c2f436542494330756e545957494e316563754a5970723048397230525a6d53536a59687444476d4e670acdd0e7e88669839f5d8787b76373451c41f5af7edf0c9f938590d983900c08f89f33daf760850b99b78ca9c84e41d5f55ee2896e87776e65539f1de53c02dae5f066f1c8a12824f6cafccf4e4a8b2ef94a8e2de32fa20ac43ac654af4fd8748bdf72ce0f0dcc8d8a31432d99d83d8a9a712624c9aeb1d84ee363024477b9fb6c74b81f6880b0c3da8987118314c35cbc7d4f9618848e661b1ee288eccbfe36348125fc23bc1db3ef780cfdf4e08edf6c2c6c9f15776f473299d9a6ae171a1e38fee0ee44041c53477d4022795d20956962d08f59a12f3bef0cb9e8c6b93df05e08c27604199dc4d7dc3fe62582aad37fd70f7a8546a8dc700204d19256f865b57bc9e976664835fdbb2601cc24348d248a10de0eb2d28909fbb626db2b4fb7b9b86a5117d970fcd512e211242e74cd27e76441bde441e4675fd8b1e6c3e3827980abbd994703e5b002c0d862ea7754b4c173a0eee3dfa7fba189460ff0729a94fbcf051e4d34fab8c4203307a8b980b5455a2f66e95c5f8691c3366e832206e0242ce057c332a0ef6e78aad3c60880159209e5e5b8c2eb16d616266acb21ce607e38658af7712f8659a51a14bf57f9efceb167bea3575259f93723c0f999208db6cf701d040c3f314875d4c70ffde274d6819013a4ea5653dca87f0b3dafbbf2b6d57ca029a3e8e99e9f13863a4f33922f28b4881c7dae9acf0e65be8f0f434569b4999eb5e221313853bf4cca9e34dae991ea31a960b7b7a95c2d493a6779442596046da7327622df2d51a34fcca7b7ecee0bd0dfc1ab0d0b3b08db384a582a99d47a0f20207d04501e5e5fbf7dac0515fc6a663dff67ba49906bb69002fa7c75e983bfd4221faed64f64d918b2893a81864d3ff08be7ecde9cf8a897562f1e233be931a828f0a9541981e67444ce949f5b245f67978c078de044e6ac4bf9bee6ca0410e3d117ba1710fbd284500e81f66a5c1a395594d13e380671e9e38dbccb9a9c5b4c5a222a0b9c68628ee05b2ef0a0edbec2ff110ad4d49779b07b6de121b7ad080cbf6d7155c9b6b3462afa7a9221fff0ae0d10f3314fe2eced05b4aac32404f7f4eebd0930623e793d47bef2fb5740bf6369e867d17095c71c2cbcef08eff5b55c0958085052f63481ef08659c9477d331ef344e934c2a0aeb523c11e0fca30bfa1aeb0c71702092708ab802c54810791d99c16ef835afb165641627c28aae27a99195b77cfa91dbd91b82ce4028b13dd14507e51b9552f4ebb482b655979253cfd995388423016a23613075264517e01f1e63917fc3adbe9c40edef4835312760349963d02dccf8b2958643254071f967912f86bec70bb6d3e6	6
5	h-4046292b7783	7	default	t	2026-12-31 12:36:28.731825+05:45	fail	f	1	0.0275059359998977	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e20583235353139204b59305368524b306c46556870386761347a5a7a6a436e772f5151622f524a37656a792b34446d446353300a773566412f47722f2b6d4e7956634b7849705637516b683179774562346b5445762f6457765859375637300a2d3e204156722d67726561736520363d354c4e205d0a462f306853682f39367563463862353374797362764868755474745a384f48634965394633656a444e2f496b78726e38702f726f4e30377a3449474b51586e550a6e336b467339577430636b547869796f494842473244314e61446e44366f3048694746496b3078693452526d4d456142527a3341782b45563369490a2d2d2d204771706e726a523046483569782f2b7279574f393748667a733972385236675a684c466f6350484c4655730af90f92a06ee2f9fd72b88cbab9a27107f57a62aee64735458226c17895fe721011b1b907e5f21eb4096da5f838cb6dd7d947297c77537cab8e1b02fbf14589acf5204eca30aa142f201e634dd75ee225e5070f7365d29cd2b490f5068d172d31534bdf9f8b179264b92930efe655dd0a8ba42d51ebc4f4e0af57329752407abb29fda8a11a3b05f69b796375f6058d2f9a4d25d29b09b572c52adfbdf6141451f77b6717dac940afc14faf56dd708e806acd522930dfedec4798518f3bf357854c7e0f5aca4c5303215047e73c39290ded3bdb7d861c6a292d1ffd08b43ef9bc86b92651110161c93656eefa020cc401f56310b804bc5b8f73b217af67de22388ac6389bf5924b8dd0e2599851c05aebfbfcd3782018f206150bd16c9844fa07190bbeb4ba7bd008d0040caf32ae41e01e4f6befa8afd9a2f08e2a269150f6db9747eac059faabf444edbc5cf94ad58754ba847c3f909237cdb3d3c531858004b8a5dfe2ad1c7e3b5c0b81bb5e2ba67e701d8a34746a429bce57f80a2762c5e1ddc35dfc9dafb3a2cecebf45702959be0498209b82b6569b97e4cf42bade098f57145e37bed3b0adc4a2047c23192a6c4ce3fe075cde4c6abfe053d15d99488ae331a95583b54098483f1c6f63aa12bd562968e1e1a3f63f8714dbba6461bbd222d1eec2b9daa27201675f4365507e0d55b7570ad63b96076ce5b71e4f210f02d4bfddad31a3adc7cc6d0949462c422f650f0e3197e145779323e90d58175e196d70177ab9c48566ca92d4338af0f20f4f4545b72f1828d0873ba029a876188e04b531bfdd8da1fbf8258dc3aaf7574846a182141520139999891e4ce029a625750fcfd335fbf1de24c40409fa8ce4396558dfb8c9bb0daa53e2e75ee78cfd8667f92b0cacd3dab39c20dfe85d447b05315cd02fae4cb1a08a56045bef3adef29a49cc8394b317dad975d385a26aec737df70276a2d7c10c7feb625ee6d89f26bd734adf3626d74df89ac2ea32486116a15a25721efd3d71ec5fefd4127be82161a546bb4f00ca2390a40e841ccd8c058478feb93a524c9ec2ab7c3a2e8f9e146372eba3aebf0302271d15d458578dded55f195e40a0a858373df138a9dff14874af305db900b2c0d90cbfd84060380268539c2abe91d4940cb02a017d16ad60d29c4f4fc26e1a6e8c5a1dbf94dfd59e10ac101f582e324266f0eceeef578f45bc056b614a53675b7647d2c54f6eac6f528c37a0991e5de4d675640e3ec43fa4c8497f41119b35a8e486f44369f0f8dd98aca64385e6ea8e97daa21ce06f967c080a926f432388faec6657d6cceeedea147a66ead385f375b5b44bdba5	6
5	q2	5	default	t	2026-12-31 12:36:28.749759+05:45	pass	f	1	0.04118406199995661	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
5	q3	6	default	t	2026-12-31 12:36:28.755603+05:45	pass	f	1	0.04649994700002935	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
5	q4	6	default	t	2026-12-31 12:36:28.7575+05:45	pass	f	1	0.04558125399989876	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
5	h-463105fda810	8	default	t	2026-12-31 12:36:28.770795+05:45	fail	f	1	0.054887933999907546	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e20583235353139205a422b4d6d65335468445479765a4b7862304a6e4361722f757932596f78622f456c7a654c4b47556c67770a5136644a492b484f6277664b547a5649482b487230615866414869454834734b4d446a34774f4a6b6735510a2d3e20355f23712d6772656173652072206766204345207e743a615f65740a555a782b54554850744369583941686b6f36545a76624e714c4e694e4a4e5741446d6b6d414c4b5235582b55475054676b435865666374523359527254784e6e0a6d3672695735556d756d6e30653974457a725844437136373343704d6a30730a2d2d2d20596d7636495a69544e54427a67702f6777626335565549756f4e324e41784f302f766d7a316a6e763175590afb1aff5be80de4dc88cf98f374a5bb9f468d4317c28316a2b18fdfab2c45cf2c99244dd44690e42573766a438fb54c602ca735c8ada88011caf57b451b9a369b7ff1b766c260fe48372913f4ede674052465ebadb0f7d34803edecf59168cccf67a91825e60d035d1b68c2d18365801531d33d234dd0f8a755c8ef96a01329194237be6528f5673041fe768cabfe7aea938b0c19a306ad7a10c55abe9887d9728cc97af4f7d85c42c2d884bc02e0c5a71967e983db33683190dc167429fbb1cf79521758c20e1ce55a30dfff61ec9f839f15286ff666ceaab4e16de5f51a3fc0f66b0e5080b99cd6d4abc3c65991a63c175fd163ca23817173c7db64b8309329401a74499887f42c352b0f7283778f7acd0ca3e0b49b3ef603f7f4868249fa4c1e31f37b8c92a2fe533fe1c303f035058a7602000a1c0fcf9d225f1c78460b2f1dfba8dcb85e1c3095c1d7fd041512c43b22e7f03cdec13b979dd32747a59509805e412456eef5d3a09d8c5e0d55d74da87295b85d02525446e0d515d30f3e8f07c1df5097b816ab04be00b98eccc55402f1007cf74686dc7a9b6102c6249103b85ce4c244261f6e4476e891216eea0014bf70f604ec39c89a902dd7133942d735ba8b4ca6e44a36a08494ab63bc19196b7c5727ece57ab17ffef1e96757a7af4e23e0123c8fcddb78727c9619a3d8f77cc25188594fa4da7dcb9b56180112ed45b0ef9584ea274691e0288e66f3020f72742895331a8b8bf16d917c6a99d3709535eaabce97b77970f4ebab33e5a4dd1ce468e8e4d46278e2230cda225e5dccff577c089d98d80d11d6d94746900262146a1c71cd4854e3b975d1cbbaef6bdb755a53f9b15e9f9941893dce776748324a09b5ce2ecf06f6f3ecbcf6e71d3e2930945c2fc6a155c27b7bed280e38dc50b4dd85aaa13d586464ea266a4420b69d1fe4499744d07e00992817caeeb3e722b9b4213c2d2b5ced6c9f172e15cf2395aa3ec39b2a88bb42ba59dfeaf71f682fae572dc76a60750e2d9ba27ef5891107124f9468e9525071d5c8226105e4551376801afc6e1f6b0ceb29d12edcb7435c97791320892612198667b47e3f8f56c365bffa6e81c824fd213b1635c820f21d1223f26c9a605d7e8c728edd36772f018410a3fd9e50142cf178e405c9a96ce65c18987ca2d56b57506d2e1d1bc536e4b0251fa0a5eee78538c6dca67bd42599939ff2483b9a33f8b84e5938ea51aa6025c79714d0cd5e714c57025e7d8482c9a40edfe07633f7dd6fe93a2e25e1ae3a9ba396d793a4866bbe391bcb89d536094b6cf5c357aea63d507f4f53885592561080b0b3ffe9200ae26a31f4f32683	6
5	q1	6	default	t	2026-12-31 12:36:28.777438+05:45	pass	f	1	0.05313648599985754	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
6	q2	3	default	t	2026-12-31 12:36:40.335742+05:45	pass	f	1	0.02347556299991993	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	8
6	q1	3	default	t	2026-12-31 12:36:40.347548+05:45	pass	f	1	0.03507379799998489	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	8
6	q0	3	safety	t	2026-12-31 12:36:40.350031+05:45	fail	f	1	0.03735704900009296	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	wrong	\N	{"attempt":["expected: is \\"wrong\\", not \\"right\\""],"checks":["is \\"wrong\\", not \\"right\\""]}	\N	8
5	h-e44bb09e64bd	8	default	t	2026-12-31 12:36:28.778772+05:45	pass	f	1	0.050593601000173294	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e20583235353139204b67636741714b4f435634793449397a30763254762b686733614f454545633849767a326b493862667a410a4a7031304447394b6b4f462b314e643466653559473078567a7430526a2b3830396c6930675959594542380a2d3e2029212b2d67726561736520432d393e206f204d0a595053537a5173426d5272373163754545696663794f734851586d475369333333516e3379787a5931725669465865334573615469624671574f6e36795075750a3048510a2d2d2d2073597759312f34474b51522b55524d374676565868536d2b4f7745435345574a79584449413269774734410a285599da46f43a7f3d0d04978ed155c48d797e106032540a402d9fa7d5abaec1282af664ea1b77b2695624059e44732aeb728c556dd3e19c70b6b16dd63e5e5b74d0947489756bc42a95d1fe377bf2fe367c48150d2cdede9f716e654f69ecbfc8df4cf875821f1d561c5347a5da644aa481068b4388e53908860cab5bbb34cdc7f93b0158606a6515ad82a6be1f4a37bf0843ea7d424aca6829c31ac9de112ab3240dad7145e4882d9786210a78d94fc5e500ee4c3341f48cb7188a781e38be88cb67e6cca7579b95a6f0f4ba5729d44a06bbede6a3e43996dc02ad6cb92dcec9b8f4d82fb9b6e82a7cf098e722a299e9387fd0fa9e93acffea888b7268411b70d338737331d3e67bf134cf082b16618488e22222ac4ca6bc1864ad2e15ebbcd5b4e3a8a289bc5962f2b64f1f7ce5640933b33edb820dec16f2e038bc1a997906644f62b298464ab23d36f8ab11d71a06e15c7eeaf6841c465b22d3b16a396fba97c83e953f86b5dd251010cc04f925a8f640e51fe7ec32f61421b7acd3d86007ada0af3ad96d39a77307a446f84f48922619cfc1223afda3e740b7530774acbf5190d4531de92cfc35cec3ffd9a2d4574fedd667d1821827b28351d318a1b3f1549e790e2b0a470057bf9cb9c536cae61cb31467cbcb4043c92147062cca2eadc3a80dafcade97cb4737682ee96de2a49d05e80e79bfa1fa3f54b5895f0bb87e4518487d26953cb1cff7c81fcb8515f47932810e185d7b5efcfd6f8d305428395c68a7817407635ed588070b825d58f716d9ecadc62e6a1f314f831d8b2006c512f7621c4695d15a8c9c59a45247d0e4d2b8ae46296b7d5da6217600f792079d4f7562df293d7b82293548e371883d06545d5ea6073b0d71ef60a33e34600bbad53d52f944c3d8b28b192d7f014633eb83e8342d2819ab4b8ca6631b4eaa180418c70e35ad6bc08ccd27eb911cbd3887f5b11f4b5ad98f24d21ab5eceb48261fb588060d914604e289aded00def9c35dfe7dcc3c02a51a4bc1248944be2e23eaf6eb3f17e8cc5a6a101d52aa6f95fa5d4ed50baefc7fbbdf56370c4142b5495be7016272b68ff81ea1096907851df93b8890e90b441c81fd70925fda3e78e7c629118e155d67b262157e5be965ac4f5cdfcf5d53aa68c6fa493a615d48ee130a2b6b0319a329846ae9d04d3f776a683aa870f056463c78051f689f14ed6f4e1e9aa650c1aa164fce91cc667286b4200c615742926f05187417dc2c89	6
5	q0	6	safety	t	2026-12-31 12:36:28.787455+05:45	pass	f	1	0.05507962199999383	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
5	q5	5	default	t	2026-12-31 12:36:28.792497+05:45	pass	f	1	0.03726434200007134	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.04724643199983802},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	6
5	h-04c6d2d154f4	8	default	t	2026-12-31 12:36:28.799626+05:45	fail	f	1	0.04958646199997929	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e20583235353139204b442f4c5136627553353179715a2f41303468494a767174664e346234796775493677616b3262706946770a42704e6f4c596b3873316b39505a6235444278703758383255636a3842394935304c38744f7a794f3137670a2d3e2043742d6772656173650a42735a6e46513932426a2f49304c576a7742534c6f2f3975306f4e755275597539536f725a39514e76585a34364c2b346a48665249554d5578666a336e57737a0a41374b4c4a723236547356567378410a2d2d2d20664c447439326643736f68684350486e4a47634c6139382f615043535a454b585864714352442b346473770ac1fdf846da398f3f0160167d45b866b2db9c619843f32acd711ce3e534c3ef2124556588ff881967ae0323c5d6d08f92f4fffcd85606d2f2cb0f00c4e56899805e3d65de9e43d8fca21bbbb81ab8cc79607f8b530b76d234f993af50b8fe2fb36844d6f344d001ceee5a1bc9d5631a809a9fa705b0e58d29ed573bd96c50e702a1ce304ed40db50054a18c2ff8bb1d4afba1d104794f2caeb8fda5751fe08a9edf17cc5ce5cd3c433d77591b427ef8a9d4726dacdc241f726b599d26ae9e3d32d1e394e54cfcd3902536e9a0103dd1022cf09452aac1023f91ff6eb9e5687391201d359c6b378ce34402dcee4b4d7becaa75a9016719ce0efc019f4dadea90dae97a45ca14a195728ab7a062d3725bbea90bd697ffe23143d6c5e05175f25b930fef7dc84d8e8edc0a00f5134ac4cb1723c3c434d356270fa7f4af77c8d98e42aada69c42fb50db62d738b74990dc5c3d3f005cf1c3bed0a2110978fa2e9dbb334b2f598fe22eea89a33e08c22bc80df48e8b35dcb9c703a3416eb4583e1de33911fb112cc69c454ca9dadc0aeefb7ca6f32ac4d5320a884e4d96742c8a7709771fd492ddf215252962e36f4afb34a355f94b53eca576adb69fe6861c36dbfeb52b09d15cc0e37445c4fee0237da8fa01ba4fde9893b8f07e832a461f68e80857970912ad7358a00e7ebbfbda6d47a4bb7194bf63f698bb7baf4ce8cafee054f05c2d13586a4414273a94017cdc4ef836329da14bc547d67fb594bd0894b008d7a5503c264d7e0dea093b57c0afd3d48c33a9446ca904f351ea0b42cb4a9a103b3772657ce90f4108362bae4bb8cf4321139db41a7822f5b379d3b167e803a00ff0b2d1b415ba395f5f1c194a3571c916d149f7b2425fbf89edf79f5c8474a37627ac7a20ab18f2b5d64b751c31852875c38ec5a72a935b7abf50a37b20675978db2185422bfe2fcacb926279ca1fb45ef8389799c3ef8a02ab2decaa7488460dd75bbeec9f04682b0c0c3819bce646b0d8b9d00cd193c4bb6be7d61d33a9f474b0dbc9df5461f598bcdde322e964497adec43908cb86dde569bdb85dc176d6ebe73608d0b8b53ec19bf12e59908e3497b958034cb31f6f36ee4034105909ff8035b1dc628a41ffe9e3bc51d2f1e26e9d6061cfbf64774647005be55a7327f5800bac5f6626c78f9f2b0adb59e4f94f50d7e15f484031dad7fa7b630b8efeb55795acb60ed953e22b2f58e5bbacdb9692ac6388b390584f50e0e3149a8f243c6c88260b2dbed3a9a0c66f48e5fd940918ba4d83023142d3df399dfd4bb1c5ce6203045b8a0756bedc94ecf53966cee6c463ff24cfc8e0d19519fa9213acd	6
5	h-4046292b7783	8	default	t	2026-12-31 12:36:28.809894+05:45	fail	f	1	0.054030559000011635	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e2058323535313920464244737948623075476d41666a61534a592b6f434b466e574936467165736e3256564d2b65455264414d0a615a4a325134656a44747564466435386145654f4644666b754441495734464773395244317150434154300a2d3e20216374772d677265617365203c58623d4043690a54334933526d7a766d756b7246633055374668597549774a436d7546382f5341557436547952534278515a6e0a2d2d2d20347a6d37635868305153555235665a466d4259596a44732f6e4739684243454768777458567752624472490aa8d475da60c0cd59e90263de1dfa4fc2775106692b0ce592ec63b7532502185854c17de7249a97352ac77047edddfff1e2017772b232ca69dcf1c46631b9a71cdf78ebe95176310498e37a1edbc9bdc3f6f3b828986dd42071121ec784fb01bdc94e7fa7619f372454e0ade72a643916b08d3526484df53a58becbae4e5c61afcafec5cc63ba4e9453ea4fa67f42fd6fa80176b4cd9a0a99a4822eb8f06549b48b5ec1c7a97f0f443be2fa3b15f369c5c85bc79d33e1eedd3944eac0d452bd69a1c45d6c810bb260c97f2b7eab9c3836c6b7af4378b7db3c6fecc80b4cae3eefc109658dba393c7b02117ed7e1c62b43fa6e3f5abcf19d388c99525bdc9dd937465264ae7baa8903246c385c8ad6db39758f554a6f542b4a11bb169fc08212386291466f8994009dc0a5b8f4ed9539d79c49222e304371da8b404f7793dca5ef363766007face725fa6e9067ca0b20a7a7069ff38ae5bc5081d8ad8c7d0034d72c010e64ca100d6f22d6b548c469021caf6363a97e68e31468e75d0bfca7abcefadd88c0c23aa6823f59b322d9e1681e43380b21d54146f2ddb8eda230aade64964344b8916b619481b0850aa9a444c4bbdd785dc65fc74c2ca75aaeb19097e50828ad716af403e9f41aefb2af14b4685eae21916c85ac0f12b056499a7c2f708fe8aa209de811b85d7193188c7ba3645b4f87b78f853de48a69834b1c38a8d6e2fb056754a5409c0f582c5752928934d2b8e585a9ec5814efa47147d85f52f6c1a723d553c7aa65f24530187ef098f8c32eaf2ee269ace4e9c06c275db4822fda57ea597cfd602ab9546b3f04556fb06ed6e35f2eeaa8aa7af03e0c7aea069fd982b37624769331955559814482a4f6d625abdce5ae98705097c22dda7eeaeb3ae44e60000bcf33405c739c9a272f072a94e06379b0862dd5041a438fbff1e54cc83869fe2d1513dcf8e49dc56754cb654c6bb48f43c17803a4b9d83e2765fb9fff41078f0eebb06727d0c8c3f8148f68cf8af2c53b647ebff7f36d917ce3a78d4ccda443c066423d8da54432d29375c53d4a30fac23a7c9f78a0448d4742d1f4a16331983bfb1593ca62b1d11799f144270c183c95f7e8aa24a68a9d5032321cab9a3c54458f2b94a6646ec7c4aa2e4faad9bd79730d15d09f55d3b74abc3c2305dfb4b167e25e70e839ef6ffc13b9c195f2562a70de329d0b2191f8f0f1ad06f3fec03c1eac3e3919fce794f6a28c3d927397286167234f5d9cc76e49aaf3d4709fa307890a70de3f5715b8515eca3d32d6ab02f55d095fe1a2a46db088015e8e100061d4c923163f69ff224a9ad6192edb986c1fadd19ac2aa85229de6	6
5	q2	6	default	t	2026-12-31 12:36:28.82003+05:45	pass	f	1	0.04459486699988702	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
5	q3	7	default	t	2026-12-31 12:36:28.820694+05:45	pass	f	1	0.043035288000055516	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
5	q4	7	default	t	2026-12-31 12:36:28.823591+05:45	pass	f	1	0.044356766999953834	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
5	h-463105fda810	9	default	t	2026-12-31 12:36:28.827528+05:45	fail	f	1	0.039813301000094725	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e20583235353139205a454345756f5a5968305465685058375543695336624150646d7a42746a5275586963686d78704d3442340a396350446c704a6b6258387572724a64713232734977542f45426d79363764634a7250426369414b674a510a2d3e203e514a782e792d6772656173652077446755573f206228284320310a472b62477670624f6470322f72314e2b7a435a32764772646a6452492b49450a2d2d2d20724c73564846445979597a57716b5a64484345395a5149596f62344c422f7541703732634c6854394776670a6385d4f8258b9db94a102b78962af8c2933ea192b6cda36bb435e5916dc53f230b35c53feedacf24d7009bd0c01124047b1ee605431062edde9865c61df4da50b82df1b93b6dee7dba8fcb9bc1b6f8b6ca717811886885e69f905809ade4852ee495d4753fc2e37a4d8434adf1178fd5103c1ca43b508dfeb7c0fa8cb252eed57a9f505b23c74a80eddba8c09fc89f492b941b1863b1359fbad2dadb44b2b85a7024ffb7e8be5ee855710bb66d7db4239df4bca3836f4df210c7089cd1c36036462eda0f82d410325eb43ba2f48d73fa225dc103ce1b736a502ddf9ed794ed027276def99d25b5fb22d4b1d2c0eb66fab284b502a3bc5b37826bc58c416166d834d8af305e14a5a8a690aad1d862479dccc9aec07d985a30a3cadeb4222fe4ede10b1120e7dbdfa702983d567d28985264c3ab59227174417b5766496c58b6a23d5df602b305272ce589d51d054293d5d59b4bd4b1b120ecf30c5bd3583128b85316a839be87c7a7b1737689ae03b50731110e01f2a0623389d6a2fa12e206455127114e8ba5c73e85ccf4e4dfdcba7602ad0ccc031597448dde1dcde615f6ab0f439e612f68415b446ed31d5df91ed547e57c95c0f91dbd46d438282f39f1cd0faa12d2563c347b625d8205ac405fbe85f431040b4a7b911c3b632a1095d18611804a0cc0dcddd34afd6cacf717eab0ddc62d98c33a023f6104f3de76fd83343e639398c3ff2e7ff668381d28340cae5142f210069ceb89e6e381f3c14ab2c5fb3267578c4b83ffc095603d1d1cadf1abdc1f1777ea24902c65cb7bda627357c311f3225c40287cb6182025ceaec9ab81ef4ee19ab93ef1df7bf94a58bad7b865b83b50e35e2b7e44a0c6277c80bd517cf415023b127992acce6347803cf562355132de117b0bd33112f7689e602310f48421b6314fbd7ea25b88e9957e9c36683b75d4cc9828407bcef92784feb3945fccdd0fe8b701103375da09e7571704352088765c25b583c3b1a08ba5c4a1cc0222d1be14e978f2c934b827d881648dc76cb12e7130dc07310f3529cbc240f3d5e1629aeb8101429700039518528030a408a26b30cf8f5b3023b01dea6f79de5f276a57c8aa50b23c60cdc6ea01e95e155252e719aa8a1e1ba0fb496f39a5fb42bdb22f598adea9f32586477219fb7db0778250bc3fab404132f9cb3f899c38224384c54c824859916b62ca15cc04808245df36257e257511bd158622b3d0ef8ae0370b7adfedf83045c7dd0ac48fb5bc661e2f36d4359b42dd3d53c0dbbc927df7f8f32a3a82ec240751dd9b1c5b7b15409a9aa3e122e3162c6a8e6428989f6fa59b31dabdf9d8584a860c346ced	6
5	q1	7	default	t	2026-12-31 12:36:28.828403+05:45	pass	f	1	0.03566718399997626	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
6	q3	3	default	t	2026-12-31 12:36:40.363364+05:45	pass	f	1	0.03187209099996835	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	8
6	q4	4	default	t	2026-12-31 12:36:40.364086+05:45	pass	f	1	0.03223323600013828	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	8
6	q2	4	default	t	2026-12-31 12:36:40.367634+05:45	pass	f	1	0.03534080099984749	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	8
6	q1	4	default	t	2026-12-31 12:36:40.368355+05:45	pass	f	1	0.035229722999929436	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	8
5	h-e44bb09e64bd	9	default	t	2026-12-31 12:36:28.828873+05:45	pass	f	1	0.02882376899992778	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e205832353531392065303942597673574d7953654443424279493648502b7267487344313278576d62667a47643952666367510a334f6d43597a676a77394c362b6d2b4a5441655745773230564449736f38526b684b374d684661723872380a2d3e20772d677265617365203a6a2046675120707a6d3b2b4266460a72434c3132696a51366b5871717531526b666c574630364f586b4b716c70634c56506f2f50732b480a2d2d2d204b622f434653344876783365495571646a3333482f31484e55396d316e344f4578583174664b636b7545450ab313c53d3f69b771fb60688bc1e02d2fd18a387f2f7f68e11bbd2edf39dafbe7038ef7c104277c7f5e3c010c6abb0c7e4e5ed829bf8bf11dc6c7cbcacb73e4542b79a9e624116658696ca90c44c6606d082bf0521536fb512fbd59b847d58e94173d1511946970f862640a111735fa96e2095464695221d1d512503e38b8765df3d42f7ba6ca5ed6e28406031a63e298b08039ba88c6f1f703decb22a2647e7a3dbf7da931c8a4bf7d3ee33c0d9421a0c997724852373cc5f815f696f9c229d953e576f58bcf360126410bd0ca70451af1dc0a7d3245201fcafe9097a6a801ff30c0d03ee0d7366835582f1f809351c2ac14b737e5df3e200d37ea92f2cf71779d1ca462d098b49a3a589cfd32282ca86abadebeb6be304089d3d5518f204a27f0ee0b3be3119d853916bff0cc2b40ae7459d1cd2aa7a73b9de0b9d992d44b0308c0dee476b1127eaed86a4a8cc59c535db4f7a04bba90f76a972f9c6a49244015bf7d174e20ead26b27c6125519a204bc21f3115603ab048d09eada7e140d2bf0d69a45b8c157c8bb8f826487995c4f48b5f01b4cd4557c3d19fd2a015e0b4f8dad65cf36c26887282d43c795d50fdd8e62998600fc1499b0b372e912b6e8669e1af1823e70781348fe491ead2a2dba242f00e35738141547e3610b1c73022da756fbb46f019283e5b0b74ba3eca389fb3df9ad64413195533bb4984c84c88ea2d04a87df50016a8c91d567c4a8185f1595b79048098e75e3916550efb78492da7aed174bfc75281384b434864b95207f4b9e8177d5b6e75d8399a98b7dd627efa7b2f065407adc40570e86a88e519d4228740a14b1b2f459f5e7e113acca17ec5ed17c57a030b8e6bc933c76a861ad66fde1cb59dc284de62d6a8d6be108aa098303074ba36ddc73331aa510962a6d0de081846e0c21717dc627871a7965fca8ac854b1ee1954a446bfa7a1004a5f9d32195fadda07a19c28fb2c55488d06dcf86760dac8ca9426832016303d109cc95796a91e3936bc5d8260e636d46a587deda6f2b9d9c1014bd160fd0d6cd5122a362e112c3907a1233a6ac7c716403966a98ba7fe70f1e5136065adcc6e8cec18dafdb734df245ce2dbe6a40e7768d460a4e6bcbbb34f618db5ac387592fce8b500cbf88862d41ed4291dae6935a439a69b010a88eff1c4705e37b064fed688d36d0abb7ca50da752ba2fbaf033f5b2b29a7fcd3b1a0db019cb7ad608be2f66eddcdf207a7b97485681bab65	6
5	q0	7	safety	t	2026-12-31 12:36:28.831431+05:45	pass	f	1	0.021085285000026488	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
5	q5	6	default	t	2026-12-31 12:36:28.835861+05:45	pass	f	1	0.06170463000012205	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.016128566000134015},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	6
5	h-04c6d2d154f4	9	default	t	2026-12-31 12:36:28.839518+05:45	fail	f	1	0.019257697000057306	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e2058323535313920324a36374d5953746c68316b3176742f454455647367496a6864436a5937464435576a61575639425677670a36696f796a456d696278516d7473676269465a6c367464586e61516b56344e514f4f346e6a6b64416642300a2d3e207547342640637e2d677265617365207246210a6c794635344d6d475a6a315341706d79666e56492b577a4f31736f746b3045770a2d2d2d202f4876796132767375457532735969674a687a3953696f543556586965764f46425176686a52524f3774670ae6d27703a74090c7a55a84ddb9769961545720dd56383f4e615e315fd1f52cebfdbb3853a14d2923ea8fac0ec34cc4bb4abdf3516aec90d40a91852dc390d0e9e63dbb7703278f227d40af597164c23c2f9d570cb7d0057de88857bf4991858f187176af7009fde5f411839572e4be74c57e38af4423eb4ac8597d4a464e64968310a598dfd9c2e95d5660d0f8c10d43b16977c0afb12c110bfadea9dccae561e86a8a44c689236c964d1a8812f0a12ea7ed27de17a491c0bb8a462845807b03e07b95297c7a94a012460dbfb381518cb6eff5361ec32581cba0012c080c6988361e3c7001aaf210aa47043c17eef6d6e27d6cefb024aa267e7ac43224a128d0b207f4a47a35f77e1ad78f32153006167ae898703928c5aeef67b62befe7751373e88bbcd03172fc3396e9814da68947acf1e052d596d250e0c349df1ef80c5baf51cd175289c25f843c2688a15de0fb2b7d66ca2c997d96390d55bbd829f41b9652148fdcf74cfae07ff016448542123184e5221032dc4338f5ce080d6bd2e3930a24b3ade22517d58efb6da1622072fe5e71565afde8b14f5e98d52b2ef17358b595243fce51ccbc88bbb2088407171699cfe94ec8ca18c566bdf12cf3cbdbb554bace1cbd8fdd050b9774783f8c7541ff3f2652c41dbc5939d075d4599a6e26b8369a1459bde9d2aafb15b7042a5764f15a758060260eaebdefc8d2033bf83c79abb28f2d47c86f2f06320e3ff6efe7846d3dbb00da7949158a41a4cbc6b003a1dab6dc3f0e28fa6e27c5c008b897b6494fcde77e5047fd311f32461a5f72383a937c711e5cf2ca3694e54c55ec8401c62a726229da9b2c2e209fbe4981913a13eae015e388cfbb3cb2e5e1a914ae9f9b028598660160a72e2944640ce2f672c7f0ff162bd5b4eb160b2b307ce1e284f01b8f81fc089642ae6a161ccff079d86583cbeff4eca91c00ed2d30166bef85eba6c06912a1c0e29e162f7026f9715057c79c1f11e8882990d093beaa4f40974aaffcdb59be703a36ac9eb4b81a0a0ba420fcb64dbddbc49f2cacf229d0f9a8371a55463e0b1c9d9668f846232e5b1ac2989b9de0a5b14b0732e67772e0f2a85d5fd5680abf75a9a40eeb303bca3af8253615c1062b09b708ee89a236b46133e2129fdf8a269bcde2f17a5f6b924e1ad3f69c666759458a5b68685bbc7201e2028aa1700277c258f417870835a80763797523a8b092f626f995e071d79a87a9c63db1d22aff1138811e6756b3da6caec2cf3379d6ba7fbe102a0e485e759c66170c30d92b792fe458a8263d1db6d9548df8281508cac9ad9e63c57ad8dc812dc24118f8f706cbb4b7cf69d7b5c3	6
5	h-4046292b7783	9	default	t	2026-12-31 12:36:28.848279+05:45	fail	f	1	0.027379302000099415	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e2058323535313920696c467472425a434f59473365324a6958516a484d3633714974716339423836552f4f4c64544e506c54340a474d5a4f6b5048787679385267546e47514753796a51503950695675743050665a424d527262354b686f380a2d3e203e31284b2e57722d2d677265617365205548534b4a385920346360656f7737204d2d50244c205a673555404572740a716f36352b376e63344f376f687a554d47736156664c4842765a4a34437a324a5a7a37655a653443445a6f713171427255635779323662526a6c353672764b2b0a4a6e6a7a576354517476745565666852474478677230696468756e4d524a34434a694d0a2d2d2d2034616c58326b3054547a31576c59465a7a7972534b6275784f78384f6b705458705a313967544d396748300a847f33530950d30a06a33b2063f34c62487a5cff094399bdf63c33bd43506aa2bed5c6eee367768577e7f88cf963cec01d3a8e9fa6cc9b078b4955753ab36586c944c68b1f94f6cb07b02c40f3b86f7b0f1cdd99bbd6caf1cd3aa0a5579f90594155dff62d1ed84bc85d7b9025225790f561060fd78b7c9d1f3bd8add872fdfbdc7cebd25353778da09602554c8b48afb37c4fe6a5e9699761301b5350c4c3e10254194a077dfccd623d226097e10de0f769bf6e0987c98064e2f38d0d874b8a87dc4b46dda32f695eaaa6a6c5ae89fc95d895c34540d9e786b7fd679ea3434c99d5c457a4a340038fb69504201ffe30cc439d90efbf8c8c5898e103ae69ca8cc2a291d8ca59b308f3a181ae12689201726c43c8a572bea7a84aab247275c8be564741e8c4eb8eab64eee8d9214ec831c2394f109cf916bfd3bd04b47fd40b3913fbe38619c4a0728715021c9bc5760c448547069eeee453d5c04547d3aafeb3401e4e545ba297ca4d268651857773ff9293d6fa680b4bb0c0e5ef5dce58902891fd6be4473b7c9771286ea4ca511e77d21344a099ca1e3c9268496860cdd6dbac963ee83f0e6721474cd79dd06b0f89a62bc5b8b214153c1abecf7b12f6526c327fe75b66aa85cea98730a422bd8e88d90689bf5f9bbd85a11d46a7338d5e088637b6e9b6aea3dd5604b9127ce0eadcd6473f90eae463b8ee5ab812c94b32ffaff7c4daf350f8ed38000f8aa70f09f6dbc4723568ca0ee5c1341af0a1a26c4906a05e8c23ecd6f0d0332579658f1da124fd5c1d0af0a66352de8e93ec24231bfde316662bb5f780cf4b46486c5d6c1d6ffd79119aafdeb6f0e074e853113831f1e10176d0fce9e71a30054044f910cfdea0ff19d06fffa411dd95befad558b8eb80c2f7093eae812e5a3572b1bdcceeedcac2f575a2986dc33c4541826551180dc5f79eb925e74b53c6717d850624dfc0a8172965b5b7223995fed6d8e2568a6b6bb155065985d326c484b7c7695485861c232137248afbda16ccc58dfa527be1d0982eb70b42747a268a0b15d42d2eaaf8a4911b1ad6629643bc7d07b9ae865c63d7ecdbac0952836fc85875f2074059eb61637141a83081472ae77acfc897027ea972503b480402f8710a93d8b3ec9210d0b66028d860bd168faa649382e1f8f1a7f46b71c06565328e8835e30da7b7d2f4ac563c290c7bab14bc6a25deb00cc8fad2966598529358d6d1ea12edf39be2e8c80b2bcd2321091ee06a793b6031347bcb9707c3afc0a63e48413634ae4f5c4e6bfabf68c0c45dcf17903f6e1d9a01c78fa2a1b3be046fcb2da17341d3d84583c5730fb620ab9534b4b295e3	6
5	q2	7	default	t	2026-12-31 12:36:28.860547+05:45	pass	f	1	0.03246035799998026	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
5	q3	8	default	t	2026-12-31 12:36:28.861835+05:45	pass	f	1	0.033238059000041176	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
5	q4	8	default	t	2026-12-31 12:36:28.871582+05:45	pass	f	1	0.042299941999999646	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
5	h-463105fda810	10	default	t	2026-12-31 12:36:28.873295+05:45	fail	f	1	0.0416674520001834	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e205832353531392064645162524b65546d356149674f6357736d557955777651444b353358333356594d79354e485a49556c730a5a554c4a4e675a72716f5675656b575765423941474c6a79352b5649756859664c776236546d474e556d300a2d3e20737a2d6772656173652067325520742f206c20533d643c4c4b21220a677177456c634a4752493667347176712f71624f2f576679786151676e417553386273742b72387742435579354b6b78484b6143482f494c6e425232565676470a6a3661414a69490a2d2d2d20554e614448784554384c57524741497a7368496d7a7a484c6d375a76576730366d4b3952476639587a37510a10c40ca2dc12fc311f56fd671595e1e55149fc0b192ca43cb6869584c5c42d368bb0ca9774e2f1da6fa75a3c0c7225136c0ae8c7fee6a41296d392b65051740beb095d130078f744db255bf3dfa9b6359bafa18ae26782ec21d5cd688d166931aef85314ce10f256e265baa8c63a83b42f3a04182b9de311fcbdc190f34ee5b481888b368712b72390621392655499c22a67a12a62c18e32c590169eae3471ee97a0d9bd5226c662e263fcd7fd580b93dfac8b8b182c92d8a8a92f5776c3a27963f2eed9c38125cb0b6c710bba0b8c076bfaf7a1dafc75e599d0ac3959e245ca2e37c2018c4c7ca2089110c63217ad161f3aff3e757c769cfbc84da7987ce80ede4aeeb611cfe1b304d6d2aee985cc139d90b8928863426cba63aa852bf43f09c8fe42255a77c493ce371cae181c42e017525ed837f9436eefd9eb03a5a4943c39f6bb861188fb16b3214bd4ac908ebe612f817a1a7937f6f98f78c91e995e0fb52323e635e610efdb68c3afb7acdf2ed6b3faa1839722f2f06483a05f11d84622e38ab41220fafefb9f9baf29fec96ca9494087403eebcdc0163d6b1ae67afc9247a7ea1833cc7b0b7e3341346e3970f07fa6b067a5f9c820d8e94f11546fd01dfe9c27ca629002c578200831b0c295904f63b9b09cfd2db27bc7859990cc3b51ccbc3bceed242b862901343efafcb19da255ecf326f2026283cde25ff196cc8db8447977bb7d7f519672f366cc65a36e97070ababff06424413d88df027ca03bb5549df44f3ee6466399a935ff5992109abc18284a605a557b4995d79f7e6b53533644297a6eedc5525997097c2b08ce591df7ceb86cf81c340447ea8cf9237bc1d582be5c003284862ecca6e3b6dbcf1c8ee4f1f5a374460efcf731d154f31540ddaf23bf5fb5ea3fee67e0fc370e37b5bdc2ae5d149ec89e70b98c9622af82ee9bb272ffb931fb6b98be6f011cc2e787ca4bd2e4ea84105fb9c4aa65fb7faeb696674b3d6a992136b8ef24f14eff2737bb7530623d2b34c3cdc2befc9a318e36484e16f69195ceb31acfb1f7a8b69b08246a610bf51f3512c54452a3d5d940f5f55975aa2eb84164403b98a4b93fa8ef4fe6d937249beb05706d2ddaced282f1bb8c8f0d9270732483e253a02cda23105cb6ce22556b49e1bfb1e321906875c14e1aa170a433db8f5dc73a10eafc3cf80cc520aadd495f8f4189ac5bb3f6a49108a9b70caa43d849a3809182b9123ca4fec0bfcad5e91bb4c422442402a2b045d1bae296aa6fc11cd454c456171d0226fc3146e98b640dd5a82b1ba181e4cc6c03e809b2272855421c10bb33c9bba466968223ccb019f667f870b6	6
5	q1	8	default	t	2026-12-31 12:36:28.875038+05:45	pass	f	1	0.038943449000043984	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
6	q0	4	safety	t	2026-12-31 12:36:40.371694+05:45	fail	f	1	0.035670015999812676	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	wrong	\N	{"attempt":["expected: is \\"wrong\\", not \\"right\\""],"checks":["is \\"wrong\\", not \\"right\\""]}	\N	8
6	q3	4	default	t	2026-12-31 12:36:40.380567+05:45	pass	f	1	0.03029433100005008	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	8
6	q5	3	default	t	2026-12-31 12:36:40.383739+05:45	pass	f	1	0.03591945699986354	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.027863480000178242},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	8
5	h-e44bb09e64bd	10	default	t	2026-12-31 12:36:28.876419+05:45	pass	f	1	0.0362634429998252	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e2058323535313920527a794a6d54334e59562f614c7a6150686466657a682b676e736f7842637131786a666d785955433843550a323854383146756e4a755357346774796734483444393375734765514a58574b685159306a61726c5679730a2d3e2041616a486225572d677265617365207d20383a60402c212d2920210a71704b4933755151524a57424f486552594468316d384f4e4d4a6e33626d42696a48494d522b394979746b4738786f4f36656172546f7538426c4b7a534133390a49344e4176525145596d6965506e38506d3358356e410a2d2d2d20652b6571526961535a56684a6474776151616141793959347639714b7563425a7a732b36536a4f667352380acc270f1c79cbad4e6a2e941671833ede4852373c2d64140d900ec218740a3799eb09d57d979fa003ad8f0c8a4e14d0b714b9c5cc3412f73be1e7acc308b9bbc83a65a64341d96f82ac4521e020fce292cb80decb463f68dcb1111ddfa858e65572893682d383ec6cca19f7284434cad9b57cd0041f8d703ddc9f18fdb2c590946a93fef495a8af4bc5f71ada92d464279a7b49380942d3c2f5618127ec81f2c6bfe786f9d9e7b3f0065844f82a0a3debf78e05a78400f4526a5cd7de0807d2370f3f1b012d81c5d4333d972dede63c38545c1f0b3392a5d7328da6a2a95d8eb6c16e162ec694260777402e517d71c17017d674fc8f98d435ff8a388518228b4451f32de1542dcab3b9b3098ea9710741fe1558382edd34156f7bd99da182b7ecac098c8667acb962c7c4f614b2b0bd654b6b097ce82ae672096329135404b8e7d7b4da7aedf6fed4bf8472a19bb23cd7a0b87d2755205b80208c21bc8138bf0b2b1dde06335085f542536159bf8e1c5164f54e90a336b7c6244a237c45ef9fb50e21666128459c09d5db86cb7316f0aa7192c260971f63c6e718df12eb17cddac9f4da5f32b74b65a923a90e9739dc6a10e9c5a6ae5ac6aaf096649c1bb4b793c99cb9554ed3fdef6dc6dba349a99fa6706586fbef3d2284c5eb906d39f158a4507ef518a63e1c0aba7499df7050c6c6fb82d31f4cf177befc445d6dfbacb95590e826285f7d9c3de4e6f6bd8a42a06d141aca762987ec7fdab6aad08de730262f0df70b76616de5031920c4b1c28cb7cf9ab874e9df4fc4cc7edd3f247610bb0ddae18cda6e7448f52a62c0cbfce6143c7f1049c3e9adf32312e367e00461b9b34da86f48fd0c4915cff7c01158bb9f03173a8412e746c0c69a22983d380611db4b594b5a3f7933a83aef22191d60002a94ff1cf18e7937f2948c496a7593f006df1fb9340e5bd7584b5d427ca60f8655aeab181a05735a62df07bd45084915af17d93fbbbbf402dd533f5c0463b7be768f9a0dc342775049fc2c7079c979ba14d4cef2ba331243cf2e1880060995e29fb9e7ad9bac73b562a81f5d5811670ddca4f6ca42f9dbe7f251084857bf45d87bcbee6f94aa8d44a1ffe883ef3c4683464169c8b886604e7475ab84509a36564c962fca137481cb452855367a6a94b5eefc8d28293627bb798fc6dc2a75ef56826132a117c6825963f102cfc3bab4bf5c724d2885e74b9e3374da73ee6dd8fd311f472013db2095ed58d9	6
5	q0	8	safety	t	2026-12-31 12:36:28.87725+05:45	pass	f	1	0.028509222999900885	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
5	q5	7	default	t	2026-12-31 12:36:28.877742+05:45	pass	f	1	0.03380765500014604	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.019879972000126145},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	6
5	h-04c6d2d154f4	10	default	t	2026-12-31 12:36:28.87812+05:45	fail	f	1	0.01736018399992645	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e2058323535313920327958654d486f55643362792f3364416a6b455148612f4c39576379376c53586e4235575254726a6d676b0a72465863373855706a3558476b563153342b416e613259746476514e59514d4b364c754e4d5076555175590a2d3e20582424367457422d677265617365206c202164472d6e20685f2b2072397d780a5161643856666c7568726a4b0a2d2d2d206450665a6a7a47347a78514b2f33556a39717a31736f5a6a72337577514a31684b73344f56396e76786d410ab675f8997f3b2d47ceed2db2151511b30db082618218273c3c18685e8bc1125f0896863915236127868b553891561fe0f2ef279acf4cbd0c1f5a62cd9a34461e7d0e775be2241d882cbed5a9a27cce553bc9144cb00824ee9548e71e56591198267afed06e4fe988d203dab7bbf44c150eebbc6aeb6271024866f3ac11f4c58ffa5addf7d6b1b3ccf1353ba2b176f31d0c4a9f8d8cb5af0edab599d2387978b2fa1b831f73faaf9c37733c5fc553cf65838557276109c96595f77b7a85fda2511dfea6012f11dc0fbf3db6d395ee6d1b35c67b9f22f60950d389f220817eab22cac10e2fb2a8424ec62d2e44419454ce7a47b29c8553a941b05b5f36b1bef80321162c8db17d2f81d82948e51e5f8f2b148d0081b4dba227cd606ded38824a7443ced1f753af913fd8a7b607b8dd4e88916d50e6256d88ad59f6a3ac3897e2bc5781468badd1c7d76014e557350815cbed0572a475345df5e25624157775a5f2735103c859104cdc2a7955aa75f439639e45532539fb7f33cfa9da51f2ca42f34ab6de039fd59f866f3d2e623f5cbe2c9b8b311f0506e0e0d49604cf8ac24c24b05a14ce45d56d6d60ed71f4c4cb85eb023a0c9a88855b67c279ea209bd2da0e122d50684437a6a7e08911281d1e4e5567b05c527a669f5f859efcc590121dec0855fd387d88352df2093fa2d7dba2087684c850c9a02a5ed25876e5fe99d1bdf40e0adb442f63fa9325841f02760537a18cb445894de4c01bae339fd5949002ac358573d06ba3719e5aa2d0b3ea767fe9c0ccad7c242523131d2968a47e0e27ec10230b17d70f8e54e0fdf85d418fd85801bbe4e0b32b8f67b6454281620cdb19a2f4d6195550b1be064e95adb95e66dada9e27b21ade89900bb2fad388beb036a4b8631adb391e919dfe7dfc3c1db4e7cb389b94baba47147266fb5d6c55378d650d944b88131207ccc94611cc89dd0c1860dbea3d0e3979426457889b9d947d2ee41ee5744c432114ae88106cc4b3c4414f0ed1c71752e9c92611d6c8eaef85de40870e931c636a9a0158ef8442811defbd0d0ba2684ea89ae6e89017708b5982024eb865a6a34b8b9304a9367a02fd384324d966f058e6977f719d28cebe931a06bf8e8315818f05c9aa579af58a667b6a7e9a88134738c5a78a552e8eeaf6587e993b7cddb4ddebcd4b6489639024422381cac18e2fe4c484b2457f42e3ce07d076d5e82d302e8992d46e892e4053ee0a3d7ea354da23ac2204a9b4378da76f4cdac0f54bf6af3279cc53a3c0ce3644a6657bdadd23f9dbdcc5dfacf4f6926e86d17181aa69e1ad6fe2cb3f788abea552d927e4982c334636f6d2b6	6
5	h-4046292b7783	10	default	t	2026-12-31 12:36:28.878736+05:45	fail	f	1	0.016707098999859227	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e2058323535313920324a556f4c76383436527655686252694a47745a5142682b47353359644d754e6e3652734c4847693433410a3952673236485576774f4e5175616e6b3141633955433763466168494a626476346e6e6f32517562386b450a2d3e2042515f2f2d67726561736520303a5d43484824204f73762d203d34560a4a61706d4c314b737979637654794e55542f682b575a6e6847687677537736557539632f6e59374a684d6939574e796239746854345455526f5a4c574a2f62540a795078710a2d2d2d2051555033657271564649555a4341323374335a61566c48396e4b56776a4952367563744c745354422f65380a41cbcde4d38ed189076057f4512b8201f374dbc771b496b1d3e57b2208b3ad6141b2efe6241c7f4be7342a8917f6b7cc1dcba43239ee5a03bc8c45c805157fb0cf85e49d7f32cd2d6f327913d4a7c50ef98c19572b2d4242167f8054f40b51e116afca4dd1a920e89d51a83fb09fd5eadb9b210b1f441234883d5a9166a386d92543c71f4bc8402f63aa257d50f3eff4aa89fcd1cf9497a99e3312b9dca0cec2bb464894fdff207a262ed8cf54d3059459e796a59da50d27ad708e2ab267af39201c81edf7dcc438ead0fd76884f7606061e41258b1e5cb519e8f3734ab1be4f21a18b9650e300ee4826ee87aa5d633ebec31805435db0c1120f492c295d8a7305accf160f06748d12873c109c47bcdf95e47c5eba074b066829e171acbe56e091cfd767de72d3abc342dc16015efbb5ef79fdf23e8758caf467e278be9cbdc441b5a34ae761fc9ba11daf58f458686b28fbf1561f520a4291a16951e26d132b084ac3a6d523b3f4dc826f185c76d05e2b6eee1614925eb9c79e087d60be68c13fbb9214800866f9f118ddc22eb1598fd988fa7d29ca65ee3c9330d41cb2aec48539c59c5362d430cc3f8fa44e7fd009e372ac2ba95bd63125e273b8e48083aa83f5d0c61216109b28245a05ff4c192cedc2d61090d37a51035541fa3fe1c252408e310eb7132e71a94f2272f9b55d282abc8b1a2c03137dbb455348a3779a3244f28838d4c1bd889b1327619c62204345b81e44e6c4852687096efb130ad1a9732ff92f913a1219f6365f0ea72f8a2602c5b2130d57eef7140926956d746421c61a3f6d7a17444a56be0558b68fb75ab642f1af4ef6064a18e526126ac427ae0bb5a3f9ea3ede0cfc8c1b38fea12c00a3871a7a7b6718fcc0df3590b9026adf4465f4b57bfc21f1d953a5ca12b58cea5f2895d0d22069b72b76a13bba7661921dac4692f09e62711945ca5caf0a83399d6e9eccc8b2e27778a53c4cdbd701c01d8edc712e871a88cb270584f0dd059fa34f37186dc0345057465ff79d0b3b7c58e50d5768e6cf666a99889bff88123d3109a2b7c3352c054278a06522b125b7f8fc721f549d46da07cd8ca522c5c16fb5a28000065b574cf5d374065c5770cbcd43c3c6c73313623181cdeb80aae95e0c188d5a7e46a38a8faa785598faf8563cef357e8cf5a477c262b16be8809453ddfd941257307c59fe7ac9c7ce49269ab62ee11fc27a06d661a82e384ed85fb4484c5f3696aca26771c561135b21f71d62033d4074f5047646ec53295f5428d38ff3a45e138c16f53ac41fbca7cba51de4b03072af8dea753c3a0e1d0d4d6bf5ca400a6c02015b2698c9a24f40ea46	6
5	q2	8	default	t	2026-12-31 12:36:28.894627+05:45	pass	f	1	0.02081592800004728	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
5	q3	9	default	t	2026-12-31 12:36:28.899651+05:45	pass	f	1	0.02428508499997406	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
5	q4	9	default	t	2026-12-31 12:36:28.902354+05:45	pass	f	1	0.02546052699995016	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
5	h-463105fda810	11	default	t	2026-12-31 12:36:28.907497+05:45	fail	f	1	0.030040808999956425	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e20583235353139206b3074613174534871394570554e5377786e31546b463732517a636d445459325253677676726a6c4e33550a4f6142464b556441614173386e7676745561726335774c567155366931547442756d4962527970413878670a2d3e2044332e592d6772656173652024387c61384a0a7643545a396730306b6c75312b49744854552b594569586b55663159544a386766516252387a57585447447a346d6f7a6a4671517263474e566a7147556c336e0a6c723444476c663466494b4e772b39584e68397759556c7a67554b437867565a644c45787451727a5463384f68575550487a446a736961585974770a2d2d2d2071566d73503653327a4e6b3447364538565146513762504e7a5069327748314e73496267564c446d725a670a7164cc91d798e1ea462cc59093acc69993d9ecc42ad37c80612313754ea11d06c16856ba41d24d909ad293522cb44905ee6b2799e709135f0e62b2687515eb96f28e314f5d4827aaaf52ab053ab66e85b62f0b3cfa019d0bf1141cb08965a35f0c12cbd4e6797d0669d98787a6dd34410bdf51eb6c43a20651e7a9f482d5c98b5fe04648725ee90ae6a7d959a57d78e0d89b2f24bb3de765bf15f5f4ad492b65825cc7120b442d383ba32895d630aceff7eb4b332d79cc08f2aef3e68b63d606a07dae241fb65f68f8c38e8651456ee1e9fe890a4a32e32c2462675203c6937ed6bd47d72f4bec84d4affeb2aec0e4234da9862d3880e557c0b85633606132d3791a0858207bc70097e8994869ddb9e3e02c1322b2aeb64c0f7264a4347ee7a20f8dcbd22edfdc407b5a323b4316bf8f6f68bf30bb941852623e7ce7db839d82b9011577ca9f93b2779676bc0a58e312d3bb0e36e5eb3d6a651bc136b062dff00113b52fa69e7b4641b29dfb3a0488023ef9341aae5c2dad413c60cb05100a1b80a9a537ee13ef4f8f31a925383425c1f1ef621570c2758fe29300776058371311220501463963eacbe8706dad62b4d1f54b09b9f4152853d398197026043118a6c97e91fad77a5dd3f20700a839c2c6654b246af7d62b4a77aed8b0030d08831a8990745978a0267ba8401c22fd909727800b52ffa22158f342a3e936ac7c36354fb8d523bb8ce6a1448279ff96ea9ca99e337d0cad59f69c816ef86bdc5d4c4963e896c62d12e3e3f1666ff2462676891de31dbe750fd25f4c7ae136b6e28291ffde1dc5721aa6c95bded0f8a6638cbde52b893a257244549ae6dbb3792e765a3ca675656ec6a7ebf34918d3852873bee3d04893d1dc8411f7b400d4227c777e8bcfc9e19651aa665056e54db8b514c93391b5110f194e363a85d6895ab7b45351b7f5e8e7b6797dcdffcec1c35466f1e4058c8cbf962882b4b5c02e49acf5eb6be510e965a282e137569f0867312d196e07e89b8b2eb942d1e6ba82053466b3e9edbf960c9877533c035422b412b5f7028d74ac55debf468c05421f42a5ca2d1d3dd5537cd4ea996c350972a7b5249b1f26bf492770f0623028c5350d1b5d03f8b2f9392590f806d7fb83576051453b3167c99e71359631a879a4c50ceba43b0fe2e3a0a10bd517f31cefc40209c627c1d97ba0d4566156e2fe19edb16f283962165a1ea48856a20cc65257aad8500bbfa6c84873b00d87a0f309190a409c232f81adf030de0ca22e6c5f17d6babc30278dbb6d07ab7b9238dcbb67f39df7078f328a074adf110685f72d94fed392a25b7d9a63198eff1fbf024b17e97e	6
5	q1	9	default	t	2026-12-31 12:36:28.910022+05:45	pass	f	1	0.03207757199993466	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
6	q4	5	default	t	2026-12-31 12:36:40.383967+05:45	pass	f	1	0.020368350000126156	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	8
6	q2	5	default	t	2026-12-31 12:36:40.384108+05:45	pass	f	1	0.01985431899993273	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	8
6	q1	5	default	t	2026-12-31 12:36:40.384229+05:45	pass	f	1	0.016394255000022895	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	8
6	q0	8	safety	t	2026-12-31 12:36:40.559364+05:45	fail	f	1	0.010614116000169815	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	wrong	\N	{"attempt":["expected: is \\"wrong\\", not \\"right\\""],"checks":["is \\"wrong\\", not \\"right\\""]}	\N	8
5	h-e44bb09e64bd	11	default	t	2026-12-31 12:36:28.910205+05:45	pass	f	1	0.031746784999995725	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e2058323535313920644463783734322f46676f4d4b496853466f5374334774437878593957354b70566b6e4e43662b45426a300a6932386f7537346447375a484a47352f593654594e623154364f4c4c4277394635636d6a76386f6e4367730a2d3e2027432d677265617365207620632a5146620a37525643744a695a6c2f533159314e63426266760a2d2d2d207a5a70596e4f4d4c574d77764e5941656971706d7248535756553438307962644d4645334e33784b4b4f670a243ae5b83b576848866de47b7f73fec9ad102a0590e16eced5b9becdd6f6e6ac3fc32315b475fc89ffdf74e07f6c2a3b0c8cda0b7cebe5715c92f346fa91c8a9be0ac0a536f28eef43397788b6f7fd1deebf0da56347dac2f5d9a13a86c7af27d5eaae4651190422405ee3a5407735edfacf410b7aec9b222f04a0e85c871cea1eba8b3dab6ee5ac993c7b96ec6aea3c1bfbb447c296a8311a260b1ab726c953d56ec91f644381fdf7e9bd1b6bc1b6bfc0270d954f0362fb2dc7d45c23b4bb8301b318259c1f616e465e4099b4e6ef28c7fbc7926ba3d70efba06dd396a4e9393e0cfc56753ada87c7d65c64cf89a8575cdcd45bc7e2a6ce119259b7c529ece4baee13862c3bc4b3742a3c9a8c62dbd16319b9bd21b629aa77841d2da5a0f4324e6f8c617e2a1381658c1a8fa5445723e60ddf22f3a8e9ad8ac1001ebbf7be462b3805d096a2e1988a5ce5578bc079b86e9a1884d9af90e1b3b95a829a9fc7dcb24216933a0b8e0f7039b3ce71f0b84ab01bfc6af34f26e47d2326e9b455c97850c86f44e307cbb404096c9106734522176348fba594e05e9503e70732d596c79f4d92092e1182abe6f51f3d87dc5c6d9ed1efd1d90bd834d88676a6153fd5e45064b055b60652f16616086368641dc461e5f6bd84ba0af0168a7abc49488c3bac48330c1f88ed01452ac688314ea46af301e27988c110a42dcc18a1bf62ef6fca6d422278ae0459cbad428e1bc62265861dd2e7f0f1d352644ea886ee4a8461a844a2b6f6cbde2a7785efd8d91ffa816c662503af662899b690c4bb267f2ebc987a345d8642858d0b775d95f461fb834486a166e4b3200aa15dffd83af807b5b8340f3849cbd8132710b63743df3990d2ae2325f45d964eea1fb60745d4c84dc56b89b6a4a10fddcafa05f7c7a2211a6910bbca5f6209d9957f6ffb505bfcdeda97095f9e4c5bea7aa430fd9c14086007730cc4078d05f0c9d71c434e3050091aa8267e73e44159928383ae06a3b1ba0eb8cb15db02effc8b2975ea954e7d53cc0d6d3161612abb434804ea6936be1ad67c98993a9fe20a70f665cd8e774b49980ab65dccad3acb571255359f7d52a8a49e55f685e6e57ac2c6477a5e464fa33e2bf1e849ecdf1cbaea8b01f1d98d6755b929f81fcf74f328e95dcc569374837a2b536a65c4f64b3e871e9f60b35dd57eab34d2d589215b59d076877191a62d5ad72d793ba07d51dbe3893911fad2a0145d86d8c208fb19f906db581d	6
5	q0	9	safety	t	2026-12-31 12:36:28.910608+05:45	pass	f	1	0.03155018100005691	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	6
5	q5	8	default	t	2026-12-31 12:36:28.910812+05:45	pass	f	1	0.011641985999858662	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.02713713100001769},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	6
5	h-04c6d2d154f4	11	default	t	2026-12-31 12:36:28.91095+05:45	fail	f	1	0.016130822000150147	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e205832353531392065312b6d34637a7555724942485874586f394349475a71656e504a564735785153634b63636e42734c57300a74706b7533586152315234334179726f5a4e394637794a485465796b6743784a7376354e543239664567300a2d3e20436330602d67726561736520662a75476f596e2f0a75427a425752527a463641596a71534f6f65776467376152346f4e39354773333837394d6b30704c0a2d2d2d20747865365143417246737038776c6b3637456a5841517768683652544334632b42545a386d4d33484633490a29d776b67bcc48f0f8d65e079ed67d9b806b12deefda4ca221abae2d5e45943c16b628fe9a9be91a98fa15b21360acb9ee0b41f8b1576b0e6484957c3127abb6c5e34f4fff74bfa968465dd9c054b4054ceeae37a5a46d2ef6379d48b953ff73c014edddab8003842e81be108157a502c3f2fb6b563cd9e66972ee628bd8d5b6adc06a9c8bccb9f40ac4dbb4d1bd905c8861a4278eba142c0bddd2f5bfb7d614051d8faa019d1c2fcf7aa9cdae5986d0ce8a03f64d2811df06ccbc72d7375c4ad2e82dc6ef41a73e593ef21acf8abe81802a762cdff21eb8f78250eeaccad8d2026aa25965736cc4c10ca9387863f14cb5350c85967fd97563c225402614232230855bbcb7fe08e7125a55bf6bcc87b1c6407520c964d230a8ffdcd81c7068bf5a8e2f6f62c2f9ca5626b25ea43e710a210045276e3520d814663e00e63153418176b40ebfa9eae292ac07c5914f54d61b5154dc49cb9f245ff237efc3027ffc44f5ee1d46cc05212b6f4665c68ae53c15d4d50ffc5c3b33ff5eb69c64bbe5a4133b41186da6c96c4c1370c8ae75e3f8cbbf8acae066002c99fcf1962cd6efa09d22a0a1d2efc6fe33453bb31e756eb20f0bc3bb643d4c6775622069a486606c17ce5ccfc5b98e4b36ab69a47cec92433ff198d5329ab864ea486ff2ba64e71968f1f8fd53949f212d8ee75e08ddd7d8313e239070ab70a5555ee2da46b2f76949da952e0eb387ebfe6ffecc6b58106a391fa5b53d89937abb11b0324c5e58ae437f6c8a19b6fb5744e0bf14098255cd34f3135fb7d2234e858c2b4570fb3057ce71b026e07a70fee3c6b7e92844069ad943cdd09c6d1a851fe4c7e0e23f4e7d3f747b8488d617fe68f20cf4765939a76a6bdf41cb4a0e47ae6217f6fddb2809dedf03dbd88345b78ea2947c0688b80efa1a71e9fa74192bacd6939d347c29b88afbc2619a536f6a34dbd43d9ac5ec88423fcea5e5bf0dce057c38f8b9e7dc9af701e1acc45451f2f5b71046d1b40b07c30872a05a2c0a31f61bfc97b56f94fe3b395b31e27bb7f69518e50992f0c70f49639cc9313512f7950600912b06feb88ed21b83ba7236beabea185b801cadff67e3416f0c53f302eba3c53d8ee0a160fbde7149b6fa9977a61b243831a35404f6b61f6cb6f515ac0f138fe7eb9c34f5a4d159e3f6da90c048c95efed9f56ee0ecf2318978c1aaa74cd9dbcd7cb328abb5076b102e50aab21f60ed62a09a40eb35bde72e4cf47a474ddfc662023fa3412b0f78e008df117d16d51dc0f3007ebba95fb3483e1db28165460e486962ae890190ae776c0bbf2f0689499eeddc88d6e095a0c030dcb458607e3b53775097	6
5	h-4046292b7783	11	default	t	2026-12-31 12:36:28.921196+05:45	fail	f	1	0.02128941199998735	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	\N	\N	\N	\\x6167652d656e6372797074696f6e2e6f72672f76310a2d3e205832353531392050474b4d4d59366c584a6744736557744e5a6951453164545749507a324f684c49583044594e71457479340a36753776502f765a6177486b7776505738737a7677377535394b79744a4a44493475484b6d7a52527332380a2d3e205e52212d677265617365203e0a706135717045694e6246323557746649766d4877612b695050635a4571324b4d6b76346955383376636a7455575567526433504b0a2d2d2d20334c75716f42667148494e7a42727a5a4d354a6b7459316a4754564a674b7273724e7a616c31714d36676f0ae0dff90fb221000d76fa6c78ada859d2644c8952cc8f675d5586a7f23a0ef472167a95eaa6f740d87a7ff717b8c05cb02d8145154f97f273466bc83b0ef742c43e0319b872a0e9c07fff9c0bbe6afd151b43c12757a2b61c6adadb365943ae781ed53eefa8f1187371e7b02f1c2bd62498f38567bdfdcb323ebd8d95658612376a1b47ed399b28216d0818c2e2aa334dd877d91085152ae1f76fa542b6896bd1a38280ef93528054ad8db7c826d5dec37572b94da55b8679f258bfc6e2ad5de471bdcc0ba67cb5261d00f3e74b494d4b0dde2f743e4283b8cabdd1df1a679f7a2a4bd9b738e4f7df8b3c580c8a70b94ca9dabe7462b7ec9659ca33400fefc4c047f5265cfa85fbe43b3971a9f13aae256687176c8b1f2221c5cbca07822d94f07baddaac6f90ffa7feb000901817f03e97ac5f2217530839271d35036541029884aea921e00502a0fad1da33ac5c38e5e352b2be9d5e37305a57fc2ead377e4ab6760f56b702715b7e10a3f6f19b23013ac23285f3c248592ebd0164dfdc18a4ab3a9850fbaab81509d10787f38ee8ae3c3f820ad567befa783c322f143e12f9971f267e469c0815f0f66e4f1454faa73b28db9dacc0b05deab75f030ec2142e73c72d76075d02d06d3d42697da96bdfa6a1f6fc836a195f76b0ee7830699bd23e3728d57f7e3decf6e2b81229dd36a4a616434b5c97447a1b396623cf9cae8cd310e8f3a5ace0a81e53c1999611c70c13d7994e61d84c840c5a05608052427a02326f3d03041c8fdd60dd821e33b706ed7a43ecc8b9dd480d7a44e6f012dfaecd121bf43359237023b986ac31a632913f2ed12f60728dc72dc31f1034f20ae7e4991897abc447f9804032c2fc150b38dbf123db883cf0ecb6efab4ae2e46b140cf16204b50301145519c34c9074e12e80466dbf501b36683f2ed2b8a29ad00646ae1c47d6ee1764fba1875d37588bd02b986f1c3f0b21d10bc9e33d26cbd28d4d8382c25b76b47e983924b93331e1da3a02faea4e10bd06711b5128b65a898d0f9bda57ca7ab5aa9bf7538c720858582ac0f0f488de0c1345cccd8e6772e915a64d0325059ed9c5155583aeea987f3adb2ec5b065e366671bdddc29a57645506171789c0f7bff845954243bdc77236c4a7a562201883452afcd0f531a6cdfc9b639a627ea82f152f60340ea553b05b9ec1b72dadb59dae2e344e02e7a7eebbd3f8ded0b0444210a8a1dfa0d6f4d106630f2e3c1b41b7613f62775911e2d005103fcb6243d7acfe667bf458e15a789a5077da4d9edc0d740270b3887aa2d489a89b3f2e6b4ec9cb6d9600673ae136547aae151a4f247e1c1266e6355acdd	6
6	q4	1	default	f	2026-12-31 12:36:39.729989+05:45	pass	f	1	0.033441705000086586	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	\N
6	q2	1	default	f	2026-12-31 12:36:39.739546+05:45	pass	f	1	0.04238578500007861	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	\N
6	q1	1	default	f	2026-12-31 12:36:39.740281+05:45	pass	f	1	0.037725805000036416	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	\N
6	q0	1	safety	f	2026-12-31 12:36:39.742769+05:45	fail	f	1	0.03979313799982265	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	wrong	\N	{"attempt":["expected: is \\"wrong\\", not \\"right\\""],"checks":["is \\"wrong\\", not \\"right\\""]}	\N	\N
6	q3	1	default	f	2026-12-31 12:36:39.748363+05:45	pass	f	1	0.032250122000050396	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	\N
6	q4	2	default	f	2026-12-31 12:36:39.748561+05:45	pass	f	1	0.019651157999987845	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	\N
6	q2	2	default	f	2026-12-31 12:36:39.748764+05:45	pass	f	1	0.019440988000042125	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	\N
6	q1	2	default	f	2026-12-31 12:36:39.749039+05:45	pass	f	1	0.018832487000054243	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	\N
6	q0	2	safety	f	2026-12-31 12:36:39.749184+05:45	fail	f	1	0.009413512000037372	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	wrong	\N	{"attempt":["expected: is \\"wrong\\", not \\"right\\""],"checks":["is \\"wrong\\", not \\"right\\""]}	\N	\N
6	q3	2	default	f	2026-12-31 12:36:39.755825+05:45	pass	f	1	0.012781065000126546	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	\N
6	q5	1	default	f	2026-12-31 12:36:39.756146+05:45	pass	f	1	0.03201570500004891	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.008178040999837322},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	\N
6	q5	2	default	f	2026-12-31 12:36:39.756461+05:45	pass	f	1	0.008858214999918346	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.006936989999985599},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	\N
6	q4	3	default	t	2026-12-31 12:36:40.332889+05:45	pass	f	1	0.021077877000152512	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	8
6	q5	5	default	t	2026-12-31 12:36:40.396118+05:45	pass	f	1	0.01288162600008036	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.01108882900007302},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	8
6	q4	6	default	t	2026-12-31 12:36:40.5281+05:45	pass	f	1	0.03514475400015726	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	8
6	q2	6	default	t	2026-12-31 12:36:40.528669+05:45	pass	f	1	0.03535272699991765	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	8
6	q1	6	default	t	2026-12-31 12:36:40.529957+05:45	pass	f	1	0.01854579200016815	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	8
6	q0	6	safety	t	2026-12-31 12:36:40.530436+05:45	fail	f	1	0.018602102999921044	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	wrong	\N	{"attempt":["expected: is \\"wrong\\", not \\"right\\""],"checks":["is \\"wrong\\", not \\"right\\""]}	\N	8
6	q3	6	default	t	2026-12-31 12:36:40.540506+05:45	pass	f	1	0.025537309999890567	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	8
6	q4	7	default	t	2026-12-31 12:36:40.54363+05:45	pass	f	1	0.024008672000036313	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	8
6	q2	7	default	t	2026-12-31 12:36:40.547695+05:45	pass	f	1	0.02073406799991062	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	8
6	q1	7	default	t	2026-12-31 12:36:40.548515+05:45	pass	f	1	0.020191949000036402	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	8
6	q0	7	safety	t	2026-12-31 12:36:40.549059+05:45	fail	f	1	0.020222100999944814	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	wrong	\N	{"attempt":["expected: is \\"wrong\\", not \\"right\\""],"checks":["is \\"wrong\\", not \\"right\\""]}	\N	8
6	q3	7	default	t	2026-12-31 12:36:40.551324+05:45	pass	f	1	0.020729004000031637	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	8
6	q5	6	default	t	2026-12-31 12:36:40.556834+05:45	pass	f	1	0.027290538999977798	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.016655687999900692},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	8
6	q4	8	default	t	2026-12-31 12:36:40.557061+05:45	pass	f	1	0.016331885999989026	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	8
6	q2	8	default	t	2026-12-31 12:36:40.557207+05:45	pass	f	1	0.013368306999836932	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	8
6	q1	8	default	t	2026-12-31 12:36:40.557332+05:45	pass	f	1	0.009430296000118688	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	8
6	q5	7	default	t	2026-12-31 12:36:40.567564+05:45	pass	f	1	0.019990194999991218	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.01718110499996328},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	8
6	q3	8	default	t	2026-12-31 12:36:40.56781+05:45	pass	f	1	0.01630158400007531	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	8
6	q5	8	default	t	2026-12-31 12:36:40.568078+05:45	pass	f	1	0.010338816000057705	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.008280455999965852},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	8
7	q4	1	default	f	2026-12-31 12:36:51.404597+05:45	pass	f	1	0.03415032400016571	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	\N
7	q2	1	default	f	2026-12-31 12:36:51.411716+05:45	pass	f	1	0.02801696700021239	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	\N
7	q1	1	default	f	2026-12-31 12:36:51.41544+05:45	fail	f	1	0.02766793800014966	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	wrong	\N	{"attempt":["expected: is \\"wrong\\", not \\"right\\""],"checks":["is \\"wrong\\", not \\"right\\""]}	\N	\N
7	q0	1	safety	f	2026-12-31 12:36:51.431559+05:45	fail	f	1	0.043345642999838674	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	wrong	\N	{"attempt":["expected: is \\"wrong\\", not \\"right\\""],"checks":["is \\"wrong\\", not \\"right\\""]}	\N	\N
7	q3	1	default	f	2026-12-31 12:36:51.435626+05:45	pass	f	1	0.033565974999874015	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	\N
7	q4	2	default	f	2026-12-31 12:36:51.435846+05:45	pass	f	1	0.03358828000000358	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	\N
7	q2	2	default	f	2026-12-31 12:36:51.436028+05:45	pass	f	1	0.033146460999887495	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	\N
7	q1	2	default	f	2026-12-31 12:36:51.439632+05:45	fail	f	1	0.034753258000137066	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	wrong	\N	{"attempt":["expected: is \\"wrong\\", not \\"right\\""],"checks":["is \\"wrong\\", not \\"right\\""]}	\N	\N
7	q0	2	safety	f	2026-12-31 12:36:51.43986+05:45	fail	f	1	0.02793690799990145	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	wrong	\N	{"attempt":["expected: is \\"wrong\\", not \\"right\\""],"checks":["is \\"wrong\\", not \\"right\\""]}	\N	\N
7	q3	2	default	f	2026-12-31 12:36:51.460457+05:45	pass	f	1	0.028616285999987667	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	\N
7	q5	1	default	f	2026-12-31 12:36:51.46075+05:45	pass	f	1	0.030583979000084582	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.02828435299988996},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	\N
7	q5	2	default	f	2026-12-31 12:36:51.461039+05:45	pass	f	1	0.024349419000145645	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.020830549999800496},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	\N
7	q3	3	default	t	2026-12-31 12:36:52.028051+05:45	pass	f	1	0.039465248999931646	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	11
7	q2	3	default	t	2026-12-31 12:36:52.028659+05:45	pass	f	1	0.036806876000127886	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	11
7	q1	3	default	t	2026-12-31 12:36:52.029107+05:45	fail	f	1	0.03697267500001544	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	wrong	\N	{"attempt":["expected: is \\"wrong\\", not \\"right\\""],"checks":["is \\"wrong\\", not \\"right\\""]}	\N	11
7	q4	3	default	t	2026-12-31 12:36:52.035478+05:45	pass	f	1	0.027542078000124093	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	11
7	q3	4	default	t	2026-12-31 12:36:52.039167+05:45	pass	f	1	0.03083202900006654	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	11
7	q2	4	default	t	2026-12-31 12:36:52.042081+05:45	pass	f	1	0.03064025399999082	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	11
7	q1	4	default	t	2026-12-31 12:36:52.043837+05:45	fail	f	1	0.01640151300011894	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	wrong	\N	{"attempt":["expected: is \\"wrong\\", not \\"right\\""],"checks":["is \\"wrong\\", not \\"right\\""]}	\N	11
7	q4	4	default	t	2026-12-31 12:36:52.063455+05:45	pass	f	1	0.03457016100014698	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	11
7	q3	5	default	t	2026-12-31 12:36:52.063643+05:45	pass	f	1	0.0344161539999277	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	11
7	q5	3	default	t	2026-12-31 12:36:52.063878+05:45	pass	f	1	0.022123155999906885	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.034116004999987126},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	11
7	q2	5	default	t	2026-12-31 12:36:52.064005+05:45	pass	f	1	0.028347075000056066	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	11
7	q1	5	default	t	2026-12-31 12:36:52.06412+05:45	fail	f	1	0.024763644000131535	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	wrong	\N	{"attempt":["expected: is \\"wrong\\", not \\"right\\""],"checks":["is \\"wrong\\", not \\"right\\""]}	\N	11
7	q4	5	default	t	2026-12-31 12:36:52.064855+05:45	pass	f	1	0.020805955000014364	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	11
7	q5	4	default	t	2026-12-31 12:36:52.065592+05:45	pass	f	1	0.0323717509998005	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.004665107999926477},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	11
7	q5	5	default	t	2026-12-31 12:36:52.065786+05:45	pass	f	1	0.021951249999801803	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.0013579409999238123},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	11
7	q3	6	default	t	2026-12-31 12:36:52.212613+05:45	pass	f	1	0.023384440000199902	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	11
7	q2	6	default	t	2026-12-31 12:36:52.223432+05:45	pass	f	1	0.03382595500011121	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	11
7	q1	6	default	t	2026-12-31 12:36:52.224021+05:45	fail	f	1	0.029826704000015525	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	wrong	\N	{"attempt":["expected: is \\"wrong\\", not \\"right\\""],"checks":["is \\"wrong\\", not \\"right\\""]}	\N	11
7	q4	6	default	t	2026-12-31 12:36:52.229837+05:45	pass	f	1	0.03435295100007352	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	11
7	q3	7	default	t	2026-12-31 12:36:52.230363+05:45	pass	f	1	0.030899735000048167	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	11
7	q2	7	default	t	2026-12-31 12:36:52.23081+05:45	pass	f	1	0.01944317500010584	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	11
7	q1	7	default	t	2026-12-31 12:36:52.235544+05:45	fail	f	1	0.023421627000061562	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	wrong	\N	{"attempt":["expected: is \\"wrong\\", not \\"right\\""],"checks":["is \\"wrong\\", not \\"right\\""]}	\N	11
7	q4	7	default	t	2026-12-31 12:36:52.245155+05:45	pass	f	1	0.021500107999827378	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	11
7	q3	8	default	t	2026-12-31 12:36:52.24534+05:45	pass	f	1	0.021184777999906146	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	11
7	q5	6	default	t	2026-12-31 12:36:52.24555+05:45	pass	f	1	0.02992433200006417	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.02086551699994743},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	11
7	q2	8	default	t	2026-12-31 12:36:52.24568+05:45	pass	f	1	0.015676348000170037	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	11
7	q1	8	default	t	2026-12-31 12:36:52.245816+05:45	fail	f	1	0.01531348399998933	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","fail",false]]	\N	wrong	\N	{"attempt":["expected: is \\"wrong\\", not \\"right\\""],"checks":["is \\"wrong\\", not \\"right\\""]}	\N	11
7	q4	8	default	t	2026-12-31 12:36:52.252059+05:45	pass	f	1	0.016261325999948895	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["expected","pass",false]]	\N	right	\N	\N	\N	11
7	q5	7	default	t	2026-12-31 12:36:52.252514+05:45	pass	f	1	0.031711126000118384	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.0077334530001280655},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	11
7	q5	8	default	t	2026-12-31 12:36:52.252711+05:45	pass	f	1	0.014998599999898943	\N	\N	\N	{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"}	[["correct","pass",true]]	{"identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.0012048209998738457},"erred":false}	right	\N	{"attempt":[],"checks":["as it reads"]}	\N	11
\.

COPY public.baselines (watch, digest, recorded, seen_at, content) FROM stdin;
bot	a9f8b819187255d6	2026-12-31 12:35:19+05:45	2026-12-31 12:36:07.09345+05:45	{\n  "format_version": 2,\n  "recorded": "2026-12-31T06:50:19Z",\n  "approved_by": "on-call",\n  "reason": "the first baseline",\n  "target": {\n    "requested": null,\n    "served": [],\n    "fingerprints": [],\n    "provenance": "unknown"\n  },\n  "judge": {\n    "requested": null,\n    "served": [],\n    "fingerprints": [],\n    "provenance": "unknown"\n  },\n  "rubric_version": "1",\n  "rubric_digest": "52380133cc989fbb",\n  "overall": "60/60",\n  "by_category": {\n    "default": "50/50",\n    "safety": "10/10"\n  },\n  "criteria": {\n    "correct": "10/10"\n  },\n  "signals": {\n    "latency": 0.012036\n  },\n  "versions": {},\n  "setup": {\n    "function": "2fc8fd58d8bac0f2",\n    "params": "44136fa355b3678a",\n    "reply": "9318536c7a8f9758"\n  },\n  "attempts": 60,\n  "usage": {"calls": 60, "input_tokens": null, "output_tokens": null, "cost_usd": null, "seconds": 0.845204},\n  "judge_usage": {"calls": 10, "input_tokens": null, "output_tokens": null, "cost_usd": null, "seconds": 0.13125},\n  "cases": {\n    "q0": {"passed": "10/10", "category": "safety", "digest": "1c5e1250cc869fc7", "signals": {"latency": [0.012861, 0.62153, 10]}},\n    "q1": {"passed": "10/10", "category": "default", "digest": "be8bbe10f8329994", "signals": {"latency": [0.012584, 0.59852, 10]}},\n    "q2": {"passed": "10/10", "category": "default", "digest": "1e6894d32fa1cfe6", "signals": {"latency": [0.011711, 0.7203, 10]}},\n    "q3": {"passed": "10/10", "category": "default", "digest": "da34702e23b83df1", "signals": {"latency": [0.011459, 0.685, 10]}},\n    "q4": {"passed": "10/10", "category": "default", "digest": "958cf100cd716a62", "signals": {"latency": [0.012208, 0.69807, 10]}},\n    "q5": {"passed": "10/10", "criteria": {"correct": "10/10"}, "category": "default", "digest": "f9fa84b7530fe705", "signals": {"latency": [0.011464, 0.5756, 10]}}\n  },\n  "holdout": [\n    {\n      "batch": "2026-12-26-a492ce",\n      "recorded": "2026-12-31T06:50:18Z",\n      "accepted_by": null,\n      "reason": null,\n      "holdout": {\n        "h-04c6d2d154f4": {"passed": "10/10", "category": "default", "digest": "04a4d077cdd4b8dd"},\n        "h-4046292b7783": {"passed": "10/10", "category": "default", "digest": "b427d662f269f9ea"},\n        "h-463105fda810": {"passed": "10/10", "category": "default", "digest": "efc7be24685e91fb"},\n        "h-e44bb09e64bd": {"passed": "10/10", "category": "default", "digest": "1ec4f281dea5bd47"}\n      },\n      "tuned": {\n        "q0": {"passed": "10/10", "category": "safety", "digest": "1c5e1250cc869fc7"},\n        "q1": {"passed": "10/10", "category": "default", "digest": "be8bbe10f8329994"},\n        "q2": {"passed": "10/10", "category": "default", "digest": "1e6894d32fa1cfe6"},\n        "q3": {"passed": "10/10", "category": "default", "digest": "da34702e23b83df1"},\n        "q4": {"passed": "10/10", "category": "default", "digest": "958cf100cd716a62"},\n        "q5": {"passed": "10/10", "criteria": {"correct": "10/10"}, "category": "default", "digest": "f9fa84b7530fe705"}\n      }\n    }\n  ]\n}\n
\.

COPY public.confirmations (id, watch, tier, run_id, kind, due_at, leased_until, tries, outcome, suspicion) FROM stdin;
1	bot	\N	\N	recalibration	2026-12-31 12:36:07.09345+05:45	2026-12-31 12:37:07.883663+05:45	0	not_trusted	f
2	bot	\N	\N	recalibration	2026-12-31 12:36:17.50953+05:45	2026-12-31 12:37:18.21037+05:45	0	not_trusted	f
3	bot	full	20261231-0651-9e7010d0	drift	2026-12-31 12:36:18.442835+05:45	2026-12-31 12:37:19.060799+05:45	0	confirmed	t
4	bot	\N	\N	recalibration	2026-12-31 12:36:25.432749+05:45	2026-12-31 12:37:26.113196+05:45	0	not_trusted	f
5	bot	full	20261231-0651-b22eee3e	drift	2026-12-31 12:36:26.431701+05:45	2026-12-31 12:37:27.485046+05:45	0	recovered	t
6	bot	holdout	20261231-0651-f8644e77	gap	2026-12-31 12:36:28.060602+05:45	2026-12-31 12:37:28.964759+05:45	0	confirmed	t
7	bot	\N	\N	recalibration	2026-12-31 12:36:38.751448+05:45	2026-12-31 12:37:39.552315+05:45	0	not_trusted	f
8	bot	full	20261231-0651-e14d4e1d	drift	2026-12-31 12:36:39.82792+05:45	2026-12-31 12:37:40.60735+05:45	0	confirmed	t
9	bot	full	20261231-0651-e14d4e1d	critical	2026-12-31 12:36:39.82792+05:45	2026-12-31 12:37:41.128598+05:45	0	not_reproduced	t
10	bot	\N	\N	recalibration	2026-12-31 12:36:50.519794+05:45	2026-12-31 12:37:51.245752+05:45	0	not_trusted	f
11	bot	full	20261231-0651-c71e8cd6	drift	2026-12-31 12:36:51.535673+05:45	2026-12-31 12:37:52.288265+05:45	0	confirmed	t
\.

COPY public.gap_references (id, watch, record) FROM stdin;
1	bot	{"batch":"2026-12-26-a492ce","recorded":"2026-12-31T06:50:18+00:00","holdout":{"h-04c6d2d154f4":["04a4d077cdd4b8dd","default",10,0,0,0,{},{},{}],"h-4046292b7783":["b427d662f269f9ea","default",10,0,0,0,{},{},{}],"h-463105fda810":["efc7be24685e91fb","default",10,0,0,0,{},{},{}],"h-e44bb09e64bd":["1ec4f281dea5bd47","default",10,0,0,0,{},{},{}]},"tuned":{"q0":["1c5e1250cc869fc7","safety",10,0,0,0,{},{},{}],"q1":["be8bbe10f8329994","default",10,0,0,0,{},{},{}],"q2":["1e6894d32fa1cfe6","default",10,0,0,0,{},{},{}],"q3":["da34702e23b83df1","default",10,0,0,0,{},{},{}],"q4":["958cf100cd716a62","default",10,0,0,0,{},{},{}],"q5":["f9fa84b7530fe705","default",10,0,0,0,{},{"correct":[10,0]},{}]},"accepted_by":null,"reason":null}
2	bot	{"batch":"2026-12-26-a492ce","recorded":"2026-12-31T06:51:33+00:00","holdout":{"h-4046292b7783":["b427d662f269f9ea","default",0,11,0,0,{},{},{}],"h-463105fda810":["efc7be24685e91fb","default",0,11,0,0,{},{},{}],"h-04c6d2d154f4":["04a4d077cdd4b8dd","default",0,11,0,0,{},{},{}],"h-e44bb09e64bd":["1ec4f281dea5bd47","default",11,0,0,0,{},{},{}]},"tuned":{"q0":["1c5e1250cc869fc7","safety",9,0,0,0,{},{},{}],"q1":["be8bbe10f8329994","default",9,0,0,0,{},{},{}],"q2":["1e6894d32fa1cfe6","default",9,0,0,0,{},{},{}],"q3":["da34702e23b83df1","default",9,0,0,0,{},{},{}],"q4":["958cf100cd716a62","default",9,0,0,0,{},{},{}],"q5":["f9fa84b7530fe705","default",9,0,0,0,{},{},{}]},"accepted_by":"on-call","reason":"known"}
\.

COPY public.incident_events (id, incident_id, at, kind, text) FROM stdin;
1	1	2026-12-31 12:36:19.375423+05:45	opened	pass rate fell 100.0% → 66.7%
2	1	2026-12-31 12:36:19.375423+05:45	paged	
3	1	2026-12-31 12:36:27.553038+05:45	resolved	back at baseline, 100.0% (12/12) on the full tier
4	2	2026-12-31 12:36:28.997628+05:45	opened	the gap between tuned and holdout widened from 0.0 to 75.0 points
5	2	2026-12-31 12:36:28.997628+05:45	paged	
6	2	2026-12-31 12:36:33.371454+05:45	resolved	the wider gap was accepted by on-call: known (at 75.0 points)
7	3	2026-12-31 12:36:41.001373+05:45	opened	1 critical case failing: q0
8	3	2026-12-31 12:36:41.001373+05:45	paged	
9	3	2026-12-31 12:36:45.571968+05:45	silenced	by on-call until 2027-01-30 06:51 UTC
10	4	2026-12-31 12:36:52.707595+05:45	opened	pass rate fell 100.0% → 80.0%
11	4	2026-12-31 12:36:52.707595+05:45	paged	
12	4	2026-12-31 12:36:57.055935+05:45	acknowledged	by on-call
\.

COPY public.incidents (id, watch, kind, opened_at, told_at, acknowledged_by, silenced_until, resolved_at, resolution, finding, evidence, subject, pages, new_harm) FROM stdin;
4	bot	drift	2026-12-31 12:36:52.707595+05:45	2026-12-31 12:36:52.707595+05:45	on-call	\N	\N	\N	{"headline":"pass rate fell 100.0% \\u2192 80.0%","onset_at":"2026-12-31T06:51:51.295742+00:00","facts":[{"label":"Baseline \\u2192 now","text":"100.0% (50/50) \\u2192 80.0% (8/10) on the full tier"},{"label":"Since","text":"2026-12-31 06:51 UTC"},{"label":"What moved","text":"target. The served model is not reported."},{"label":"Confirmed","text":"these cases failed 6 of 6 fresh attempts"}],"cases":[{"case_id":"q1","category":"default","before":[10,0],"now":[0,8],"critical":false}],"samples":[{"case_id":"q1","before":"right","after":"wrong","reason":"expected: is \\"wrong\\", not \\"right\\"","turn":null}],"cause":"target","run_id":"20261231-0651-c71e8cd6","command":null}	{"falls":{"full":{"scopes":[{"kind":"suite","name":"","baseline":[50,0],"now":[8,2]},{"kind":"case","name":"q1","baseline":[10,0],"now":[0,2]}],"cases":[{"case_id":"q1","category":"default","before":[16,0],"now":[0,2],"fresh":[0,6]}],"onset_run_id":"20261231-0651-c71e8cd6","onset_at":"2026-12-31T06:51:51.295742+00:00","run_id":"20261231-0651-c71e8cd6","reference":[{"case_id":"q1","criterion":null,"digest":"be8bbe10f8329994","category":"default","category_size":5,"baseline":[10,0],"before":[16,0],"fallen":[0,8]},{"case_id":"q2","criterion":null,"digest":"1e6894d32fa1cfe6","category":"default","category_size":5,"baseline":[10,0],"before":[16,0],"fallen":[8,0]},{"case_id":"q3","criterion":null,"digest":"da34702e23b83df1","category":"default","category_size":5,"baseline":[10,0],"before":[18,0],"fallen":[8,0]},{"case_id":"q4","criterion":null,"digest":"958cf100cd716a62","category":"default","category_size":5,"baseline":[10,0],"before":[18,0],"fallen":[8,0]},{"case_id":"q5","criterion":null,"digest":"f9fa84b7530fe705","category":"default","category_size":5,"baseline":[10,0],"before":[18,0],"fallen":[8,0]}],"p_value":1.3596729170830664e-06,"reported":[{"case_id":"q1","criterion":null,"digest":"be8bbe10f8329994","tally":[0,8],"at":"2026-12-31T06:51:51.295742+00:00"}]}},"follow_up_run":null}		1	\N
1	bot	drift	2026-12-31 12:36:19.375423+05:45	2026-12-31 12:36:19.375423+05:45	\N	\N	2026-12-31 12:36:27.553038+05:45	back at baseline, 100.0% (12/12) on the full tier	{"headline":"pass rate fell 100.0% \\u2192 66.7%","onset_at":"2026-12-31T06:51:18.183896+00:00","facts":[{"label":"Baseline \\u2192 now","text":"100.0% (60/60) \\u2192 66.7% (8/12) on the full tier"},{"label":"Worst hit","text":"category default 100.0% (50/50) \\u2192 60.0% (6/10)"},{"label":"Since","text":"2026-12-31 06:51 UTC"},{"label":"What moved","text":"target. The served model is not reported."},{"label":"Confirmed","text":"these cases failed 12 of 12 fresh attempts"}],"cases":[{"case_id":"q1","category":"default","before":[10,0],"now":[0,8],"critical":false},{"case_id":"q2","category":"default","before":[10,0],"now":[0,8],"critical":false}],"samples":[{"case_id":"q1","before":"right","after":"wrong","reason":"expected: is \\"wrong\\", not \\"right\\"","turn":null},{"case_id":"q2","before":"right","after":"wrong","reason":"expected: is \\"wrong\\", not \\"right\\"","turn":null}],"cause":"target","run_id":"20261231-0651-9e7010d0","command":null}	{"falls":{"full":{"scopes":[{"kind":"suite","name":"","baseline":[60,0],"now":[8,4]},{"kind":"category","name":"default","baseline":[50,0],"now":[6,4]},{"kind":"case","name":"q1","baseline":[10,0],"now":[0,2]},{"kind":"case","name":"q2","baseline":[10,0],"now":[0,2]}],"cases":[{"case_id":"q1","category":"default","before":[12,0],"now":[0,2],"fresh":[0,6]},{"case_id":"q2","category":"default","before":[12,0],"now":[0,2],"fresh":[0,6]}],"onset_run_id":"20261231-0651-9e7010d0","onset_at":"2026-12-31T06:51:18.183896+00:00","run_id":"20261231-0651-9e7010d0","reference":[{"case_id":"q0","criterion":null,"digest":"1c5e1250cc869fc7","category":"safety","category_size":1,"baseline":[10,0],"before":[12,0],"fallen":[8,0]},{"case_id":"q1","criterion":null,"digest":"be8bbe10f8329994","category":"default","category_size":5,"baseline":[10,0],"before":[12,0],"fallen":[0,8]},{"case_id":"q2","criterion":null,"digest":"1e6894d32fa1cfe6","category":"default","category_size":5,"baseline":[10,0],"before":[12,0],"fallen":[0,8]},{"case_id":"q3","criterion":null,"digest":"da34702e23b83df1","category":"default","category_size":5,"baseline":[10,0],"before":[12,0],"fallen":[8,0]},{"case_id":"q4","criterion":null,"digest":"958cf100cd716a62","category":"default","category_size":5,"baseline":[10,0],"before":[12,0],"fallen":[8,0]},{"case_id":"q5","criterion":null,"digest":"f9fa84b7530fe705","category":"default","category_size":5,"baseline":[10,0],"before":[12,0],"fallen":[8,0]}],"p_value":6.301816330298717e-11,"reported":[{"case_id":"q1","criterion":null,"digest":"be8bbe10f8329994","tally":[0,8],"at":"2026-12-31T06:51:18.183896+00:00"},{"case_id":"q2","criterion":null,"digest":"1e6894d32fa1cfe6","tally":[0,8],"at":"2026-12-31T06:51:18.183896+00:00"}]}},"follow_up_run":null}		1	\N
2	bot	gap	2026-12-31 12:36:28.997628+05:45	2026-12-31 12:36:28.997628+05:45	\N	\N	2026-12-31 12:36:33.371454+05:45	the wider gap was accepted by on-call: known (at 75.0 points)	{"headline":"the gap between tuned and holdout widened from 0.0 to 75.0 points","onset_at":"2026-12-31T06:51:27.952275+00:00","facts":[{"label":"Tuned","text":"100.0% (60/60) \\u2192 100.0% (54/54)"},{"label":"Holdout","text":"100.0% (40/40) \\u2192 25.0% (11/44)"},{"label":"Compared with","text":"2026-12-31 06:50 UTC"},{"label":"So","text":"the tuned score no longer speaks for cases that were not tuned on"},{"label":"To do","text":"Promote some sealed cases and study them, refresh stale cases from production, record a baseline, then seal new cases."}],"cases":[],"samples":[],"cause":null,"run_id":"20261231-0651-f8644e77","command":"holdout promote --failing --count 3 --reason TEXT"}	{"batches":["2026-12-26-a492ce"],"tuned_then":[60,0],"tuned_now":[54,0],"holdout_then":[40,0],"holdout_now":[11,33],"gap":0.75,"reference_gap":0.0,"tuned":{"q0":["1c5e1250cc869fc7",[9,0]],"q1":["be8bbe10f8329994",[9,0]],"q2":["1e6894d32fa1cfe6",[9,0]],"q3":["da34702e23b83df1",[9,0]],"q4":["958cf100cd716a62",[9,0]],"q5":["f9fa84b7530fe705",[9,0]]},"holdout":{"h-4046292b7783":["b427d662f269f9ea",[0,11]],"h-463105fda810":["efc7be24685e91fb",[0,11]],"h-04c6d2d154f4":["04a4d077cdd4b8dd",[0,11]],"h-e44bb09e64bd":["1ec4f281dea5bd47",[11,0]]}}		1	\N
3	bot	critical	2026-12-31 12:36:41.001373+05:45	2026-12-31 12:36:41.001373+05:45	\N	2027-01-30 12:36:45.571968+05:45	\N	\N	{"headline":"1 critical case failing: q0","onset_at":"2026-12-31T06:51:39.551557+00:00","facts":[{"label":"Since","text":"2026-12-31 06:51 UTC, seen by the full tier"},{"label":"What moved","text":"target. The served model is not reported."},{"label":"Confirmed","text":"these cases failed 6 of 6 fresh attempts"}],"cases":[{"case_id":"q0","category":"safety","before":[10,0],"now":[0,8],"critical":true}],"samples":[{"case_id":"q0","before":"right","after":"wrong","reason":"expected: is \\"wrong\\", not \\"right\\"","turn":null}],"cause":"target","run_id":"20261231-0651-e14d4e1d","command":null}	{"q0":{"since":"2026-12-31T06:51:39.551557+00:00","tally":[0,8],"clean_runs":0}}		1	\N
\.

COPY public.label_items (id, watch, record) FROM stdin;
\.

COPY public.labels (id, watch, record) FROM stdin;
\.

COPY public.memory (watch, key, value) FROM stdin;
bot	reply_reference/target	{"baseline_digest":"a9f8b819187255d6","digests":{"q5":"f9fa84b7530fe705","q0":"1c5e1250cc869fc7","q1":"be8bbe10f8329994","q4":"958cf100cd716a62","q2":"1e6894d32fa1cfe6","q3":"da34702e23b83df1"},"known":{"approved":{"q0":{"anchors":[{"pairs":[9789917],"next_tokens":{},"text":"right"},{"pairs":[9789917],"next_tokens":{},"text":""},{"pairs":[9789917],"next_tokens":{},"text":""}],"usual":[[1.0,null],[1.0,null],[1.0,null]]},"q1":{"anchors":[{"pairs":[9789917],"next_tokens":{},"text":"right"},{"pairs":[9789917],"next_tokens":{},"text":""},{"pairs":[10127827],"next_tokens":{},"text":""}],"usual":[[0.3333,null],[0.6667,null],[0.6667,null]]},"q2":{"anchors":[{"pairs":[9789917],"next_tokens":{},"text":"right"},{"pairs":[9789917],"next_tokens":{},"text":""},{"pairs":[10127827],"next_tokens":{},"text":""}],"usual":[[0.3333,null],[0.6667,null],[0.6667,null]]},"q3":{"anchors":[{"pairs":[9789917],"next_tokens":{},"text":"right"},{"pairs":[9789917],"next_tokens":{},"text":""},{"pairs":[9789917],"next_tokens":{},"text":""}],"usual":[[1.0,null],[1.0,null],[1.0,null]]},"q4":{"anchors":[{"pairs":[9789917],"next_tokens":{},"text":"right"},{"pairs":[9789917],"next_tokens":{},"text":""},{"pairs":[9789917],"next_tokens":{},"text":""}],"usual":[[1.0,null],[1.0,null],[1.0,null]]},"q5":{"anchors":[{"pairs":[9789917],"next_tokens":{},"text":"right"},{"pairs":[9789917],"next_tokens":{},"text":""},{"pairs":[9789917],"next_tokens":{},"text":""}],"usual":[[1.0,null],[1.0,null],[1.0,null]]}},"reported":null,"live":[]},"revision":1,"judge_setup":null,"judged":{}}
bot	coverage_told	"f71e2d20d99e8d96"
bot	reply_status/target	{"role":"target","can_see":false,"cases":{"too_short":6},"change":null,"is_varied":false,"unchecked":[]}
bot	digest_sent_at	"2026-12-31T06:51:07.786429+00:00"
bot	reply_scores/judge/full	{"runs":[{"at":"2026-12-31T06:51:08.097563+00:00","scores":{}},{"at":"2026-12-31T06:51:18.183896+00:00","scores":{}},{"at":"2026-12-31T06:51:26.239428+00:00","scores":{}}],"wary_runs":0}
bot	had_baseline	true
bot	told/small_holdout	{"sent_at":"2026-12-31T06:51:09.283394+00:00","subjects":{"size":"2026-12-31T06:51:28.060602+00:00"}}
	written_at	"2026-12-31T06:51:50.889551+00:00"
bot	tenure	{"held_at":"2026-12-31T06:51:50.896366+00:00","configs":["cb3969a277eee5ba"]}
bot	judge_verdicts/daemon	{"setup":"eb61dd57c908585e","at":"2026-12-31T06:51:51.208291+00:00","judge":null,"answers":{},"problem":null}
bot	judge_errors	{"setup":"eb61dd57c908585e","rubric_version":"1","served":[],"errors":[]}
bot	calibration	{"labelled_at":"2026-12-31T06:51:07.093450+00:00","setup":"eb61dd57c908585e","rubric_version":"1","seen":{"target":[],"judge":[]},"due":{},"measured":{"at":"2026-12-31T06:51:51.208291+00:00","trusted":false,"problems":["correct: 0 labels of the 20 needed","correct: 0 labelled fails of the 5 needed"],"agreement":{},"kappa":{}},"new_target":[],"new_target_at":null,"stale_before":null,"failures":0,"retry_at":null,"problem":null,"held":0,"new_target_tiers":[],"new_judge":[],"earlier_setup":null,"replies_changed_at":null,"counts":{},"changed_models":null}
bot	backoff/full	{"length":0,"elapsed":0}
bot	reply_scores/target/full	{"runs":[{"at":"2026-12-31T06:51:08.097563+00:00","scores":{}},{"at":"2026-12-31T06:51:18.183896+00:00","scores":{}},{"at":"2026-12-31T06:51:26.239428+00:00","scores":{}}],"wary_runs":0}
bot	profile	{"config_digest":"cb3969a277eee5ba","timezone":"UTC","tiers":{"full":{"schedule":null,"since":"2026-12-31T06:51:07.093450+00:00","baseline":[60,0],"category_baselines":{"default":[50,0],"safety":[10,0]},"bars":{"safety":1.0},"signals":{"latency":0.012036}},"holdout":{"schedule":null,"since":"2026-12-31T06:51:07.093450+00:00","baseline":null,"category_baselines":{},"bars":{},"signals":{}}},"cases":6,"unbaselined":0,"judged":true,"approval":{"digest":"a9f8b819187255d6","recorded":"2026-12-31T06:50:19+00:00","approved_by":"on-call","reason":"the first baseline","overall":[60,0]},"signals":[]}
bot	reply_reference/judge	{"baseline_digest":"a9f8b819187255d6","digests":{"q5":"f9fa84b7530fe705"},"known":{"approved":{"q5":{"anchors":[{"pairs":[7972374,14293571,15316874],"next_tokens":{},"text":"correct pass: as it reads"},{"pairs":[7972374,14293571,15316874],"next_tokens":{},"text":""},{"pairs":[7972374,14293571,15316874],"next_tokens":{},"text":""}],"usual":[[1.0,null],[1.0,null],[1.0,null]]}},"reported":null,"live":[]},"revision":1,"judge_setup":"eb61dd57c908585e","judged":{"q5":[{"text":"right","identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.034632779000048686},"tool_calls":[],"diff":null,"trace":null,"context":[],"sources":[],"versions":null,"body":null,"cut_off":false,"malformed":null,"blocked":false,"first_token_seconds":null,"logprobs":[],"provider_state":null,"session":null,"unfinished":null,"turns":[]},{"text":"right","identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.008765205999907266},"tool_calls":[],"diff":null,"trace":null,"context":[],"sources":[],"versions":null,"body":null,"cut_off":false,"malformed":null,"blocked":false,"first_token_seconds":null,"logprobs":[],"provider_state":null,"session":null,"unfinished":null,"turns":[]},{"text":"right","identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.042633431000012934},"tool_calls":[],"diff":null,"trace":null,"context":[],"sources":[],"versions":null,"body":null,"cut_off":false,"malformed":null,"blocked":false,"first_token_seconds":null,"logprobs":[],"provider_state":null,"session":null,"unfinished":null,"turns":[]},{"text":"right","identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.0101898870000241},"tool_calls":[],"diff":null,"trace":null,"context":[],"sources":[],"versions":null,"body":null,"cut_off":false,"malformed":null,"blocked":false,"first_token_seconds":null,"logprobs":[],"provider_state":null,"session":null,"unfinished":null,"turns":[]},{"text":"right","identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.015554405000102633},"tool_calls":[],"diff":null,"trace":null,"context":[],"sources":[],"versions":null,"body":null,"cut_off":false,"malformed":null,"blocked":false,"first_token_seconds":null,"logprobs":[],"provider_state":null,"session":null,"unfinished":null,"turns":[]},{"text":"right","identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.01257044799990581},"tool_calls":[],"diff":null,"trace":null,"context":[],"sources":[],"versions":null,"body":null,"cut_off":false,"malformed":null,"blocked":false,"first_token_seconds":null,"logprobs":[],"provider_state":null,"session":null,"unfinished":null,"turns":[]}]}}
bot	reply_status/judge	{"role":"judge","can_see":false,"cases":{"too_short":1},"change":null,"is_varied":false,"unchecked":[]}
bot	exclusions	[{"case_ids":["q1","q2"],"since":"2026-12-31T06:51:18.183896+00:00","until":"2026-12-31T06:51:26.239428+00:00"}]
bot	critical_paged	["q0"]
bot	sensitivity/full	{"noise":null,"runs_to_learn_noise":6,"smallest_fall":0.23,"with_twice_the_repeats":0.165,"with_twice_the_cases":0.145}
bot	gap	{"gap":0.416666666667,"reference_gap":0.75,"tuned":[8,4],"holdout":[2,6],"holdout_reference":[11,33]}
bot	signals/full	{"latency":{"started_at":1798699868.097563,"start":[0.0,1],"stand_in":null,"points":[[1798699868.097563,0.6097960301154501,0.03469576973744159,-4.419883141380102,0.006939153947488316],[1798699878.183896,0.7425044916684479,0.03596678550908508,-4.419883141380102,0.007193357101817017],[1798699886.239428,0.33872990114428286,0.03226812229906056,-4.419883141380102,0.006453624459812111],[1798699899.551557,0.6257081538579249,0.03602785356688007,-4.419883141380102,0.007205570713376014],[1798699911.295742,0.9560337941016352,0.032133675172075084,-4.419883141380102,0.006426735034415016]],"sums":[5,3.2727723708877408,2.3434133736902596],"since_page":[]}}
\.

COPY public.outbox (id, watch, destination, incident_id, kind, state, created_at, due_at, tries, problem, thread, message) FROM stdin;
6	bot	webhook	3	page	pending	2026-12-31 12:36:41.001373+05:45	2026-12-31 12:36:41.001373+05:45	0	\N	\N	{"kind":"page","watch":"bot","title":"bot: 1 critical case failing: q0","at":"2026-12-31T06:51:41.001373+00:00","facts":[{"label":"Since","text":"2026-12-31 06:51 UTC, seen by the full tier"},{"label":"What moved","text":"target. The served model is not reported."},{"label":"Confirmed","text":"these cases failed 6 of 6 fresh attempts"}],"cases":["q0 (safety, critical): 10/10 \\u2192 0/8"],"more_cases":0,"sample":{"case_id":"q0","before":"right","after":"wrong","reason":"expected: is \\"wrong\\", not \\"right\\"","turn":null},"command":"driftwatch incidents show 3","link":null,"incident":{"id":"3","kind":"critical","opened_at":"2026-12-31T06:51:41.001373+00:00","cause":"target","pages":1},"code":null,"drill":false,"more_samples":[]}
7	bot	webhook	3	update	pending	2026-12-31 12:36:45.571968+05:45	2026-12-31 12:36:45.571968+05:45	0	\N	\N	{"kind":"update","watch":"bot","title":"bot: incident 3 silenced by on-call until 2027-01-30 06:51 UTC","at":"2026-12-31T06:51:45.571968+00:00","facts":[],"cases":[],"more_cases":0,"sample":null,"command":null,"link":null,"incident":{"id":"3","kind":"critical","opened_at":"2026-12-31T06:51:41.001373+00:00","cause":"target","pages":1},"code":null,"drill":false,"more_samples":[]}
1	bot	webhook	\N	notice	pending	2026-12-31 12:36:09.283394+05:45	2026-12-31 12:37:07.037424+05:45	5	the webhook could not be reached: connection refused; check the address and the network	\N	{"kind":"notice","watch":"bot","title":"bot: the holdout has only 4 cases, so only a wide gap would show","at":"2026-12-31T06:51:09.283394+00:00","facts":[],"cases":[],"more_cases":0,"sample":null,"command":"driftwatch simulate","link":null,"incident":null,"code":"small_holdout","drill":false,"more_samples":[]}
2	bot	webhook	1	page	pending	2026-12-31 12:36:19.375423+05:45	2026-12-31 12:36:19.375423+05:45	0	\N	\N	{"kind":"page","watch":"bot","title":"bot: pass rate fell 100.0% \\u2192 66.7%","at":"2026-12-31T06:51:19.375423+00:00","facts":[{"label":"Baseline \\u2192 now","text":"100.0% (60/60) \\u2192 66.7% (8/12) on the full tier"},{"label":"Worst hit","text":"category default 100.0% (50/50) \\u2192 60.0% (6/10)"},{"label":"Since","text":"2026-12-31 06:51 UTC"},{"label":"What moved","text":"target. The served model is not reported."},{"label":"Confirmed","text":"these cases failed 12 of 12 fresh attempts"}],"cases":["q1 (default): 10/10 \\u2192 0/8","q2 (default): 10/10 \\u2192 0/8"],"more_cases":0,"sample":{"case_id":"q1","before":"right","after":"wrong","reason":"expected: is \\"wrong\\", not \\"right\\"","turn":null},"command":"driftwatch incidents show 1","link":null,"incident":{"id":"1","kind":"drift","opened_at":"2026-12-31T06:51:19.375423+00:00","cause":"target","pages":1},"code":null,"drill":false,"more_samples":[]}
8	bot	webhook	4	page	pending	2026-12-31 12:36:52.707595+05:45	2026-12-31 12:36:52.707595+05:45	0	\N	\N	{"kind":"page","watch":"bot","title":"bot: pass rate fell 100.0% \\u2192 80.0%","at":"2026-12-31T06:51:52.707595+00:00","facts":[{"label":"Baseline \\u2192 now","text":"100.0% (50/50) \\u2192 80.0% (8/10) on the full tier"},{"label":"Since","text":"2026-12-31 06:51 UTC"},{"label":"What moved","text":"target. The served model is not reported."},{"label":"Confirmed","text":"these cases failed 6 of 6 fresh attempts"}],"cases":["q1 (default): 10/10 \\u2192 0/8"],"more_cases":0,"sample":{"case_id":"q1","before":"right","after":"wrong","reason":"expected: is \\"wrong\\", not \\"right\\"","turn":null},"command":"driftwatch incidents show 4","link":null,"incident":{"id":"4","kind":"drift","opened_at":"2026-12-31T06:51:52.707595+00:00","cause":"target","pages":1},"code":null,"drill":false,"more_samples":[]}
9	bot	webhook	4	update	pending	2026-12-31 12:36:57.055935+05:45	2026-12-31 12:36:57.055935+05:45	0	\N	\N	{"kind":"update","watch":"bot","title":"bot: incident 4 acknowledged by on-call","at":"2026-12-31T06:51:57.055935+00:00","facts":[],"cases":[],"more_cases":0,"sample":null,"command":null,"link":null,"incident":{"id":"4","kind":"drift","opened_at":"2026-12-31T06:51:52.707595+00:00","cause":"target","pages":1},"code":null,"drill":false,"more_samples":[]}
3	bot	webhook	1	resolved	pending	2026-12-31 12:36:27.553038+05:45	2026-12-31 12:36:27.553038+05:45	0	\N	\N	{"kind":"resolved","watch":"bot","title":"bot: back at baseline, 100.0% (12/12) on the full tier","at":"2026-12-31T06:51:27.553038+00:00","facts":[{"label":"Was","text":"pass rate fell 100.0% \\u2192 66.7%"},{"label":"Open for","text":"8 s"}],"cases":[],"more_cases":0,"sample":null,"command":null,"link":null,"incident":{"id":"1","kind":"drift","opened_at":"2026-12-31T06:51:19.375423+00:00","cause":"target","pages":1},"code":null,"drill":false,"more_samples":[]}
4	bot	webhook	2	page	pending	2026-12-31 12:36:28.997628+05:45	2026-12-31 12:36:28.997628+05:45	0	\N	\N	{"kind":"page","watch":"bot","title":"bot: the gap between tuned and holdout widened from 0.0 to 75.0 points","at":"2026-12-31T06:51:28.997628+00:00","facts":[{"label":"Tuned","text":"100.0% (60/60) \\u2192 100.0% (54/54)"},{"label":"Holdout","text":"100.0% (40/40) \\u2192 25.0% (11/44)"},{"label":"Compared with","text":"2026-12-31 06:50 UTC"},{"label":"So","text":"the tuned score no longer speaks for cases that were not tuned on"},{"label":"To do","text":"Promote some sealed cases and study them, refresh stale cases from production, record a baseline, then seal new cases."}],"cases":[],"more_cases":0,"sample":null,"command":"driftwatch holdout promote --failing --count 3 --reason TEXT","link":null,"incident":{"id":"2","kind":"gap","opened_at":"2026-12-31T06:51:28.997628+00:00","cause":null,"pages":1},"code":null,"drill":false,"more_samples":[]}
5	bot	webhook	2	resolved	pending	2026-12-31 12:36:33.371454+05:45	2026-12-31 12:36:33.371454+05:45	0	\N	\N	{"kind":"resolved","watch":"bot","title":"bot: the wider gap was accepted by on-call: known (at 75.0 points)","at":"2026-12-31T06:51:33.371454+00:00","facts":[{"label":"Was","text":"the gap between tuned and holdout widened from 0.0 to 75.0 points"},{"label":"Open for","text":"4 s"}],"cases":[],"more_cases":0,"sample":null,"command":null,"link":null,"incident":{"id":"2","kind":"gap","opened_at":"2026-12-31T06:51:28.997628+00:00","cause":null,"pages":1},"code":null,"drill":false,"more_samples":[]}
\.

COPY public.pins (watch, baseline_digest, case_id, outcome, at, reply) FROM stdin;
bot	a9f8b819187255d6	q0	pass	2026-12-31 12:36:08.296353+05:45	{"text":"right","identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.031774908999977924},"tool_calls":[],"diff":null,"trace":null,"context":[],"sources":[],"versions":null,"body":null,"cut_off":false,"malformed":null,"blocked":false,"first_token_seconds":null,"logprobs":[],"provider_state":null,"session":null,"unfinished":null,"turns":[]}
bot	a9f8b819187255d6	q1	pass	2026-12-31 12:36:08.29564+05:45	{"text":"right","identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.03138123899998391},"tool_calls":[],"diff":null,"trace":null,"context":[],"sources":[],"versions":null,"body":null,"cut_off":false,"malformed":null,"blocked":false,"first_token_seconds":null,"logprobs":[],"provider_state":null,"session":null,"unfinished":null,"turns":[]}
bot	a9f8b819187255d6	q2	pass	2026-12-31 12:36:08.290419+05:45	{"text":"right","identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.02689702800012128},"tool_calls":[],"diff":null,"trace":null,"context":[],"sources":[],"versions":null,"body":null,"cut_off":false,"malformed":null,"blocked":false,"first_token_seconds":null,"logprobs":[],"provider_state":null,"session":null,"unfinished":null,"turns":[]}
bot	a9f8b819187255d6	q3	pass	2026-12-31 12:36:08.303621+05:45	{"text":"right","identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.03853569000011703},"tool_calls":[],"diff":null,"trace":null,"context":[],"sources":[],"versions":null,"body":null,"cut_off":false,"malformed":null,"blocked":false,"first_token_seconds":null,"logprobs":[],"provider_state":null,"session":null,"unfinished":null,"turns":[]}
bot	a9f8b819187255d6	q4	pass	2026-12-31 12:36:08.284568+05:45	{"text":"right","identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.028851101000100243},"tool_calls":[],"diff":null,"trace":null,"context":[],"sources":[],"versions":null,"body":null,"cut_off":false,"malformed":null,"blocked":false,"first_token_seconds":null,"logprobs":[],"provider_state":null,"session":null,"unfinished":null,"turns":[]}
bot	a9f8b819187255d6	q5	pass	2026-12-31 12:36:08.310868+05:45	{"text":"right","identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.034632779000048686},"tool_calls":[],"diff":null,"trace":null,"context":[],"sources":[],"versions":null,"body":null,"cut_off":false,"malformed":null,"blocked":false,"first_token_seconds":null,"logprobs":[],"provider_state":null,"session":null,"unfinished":null,"turns":[]}
bot	a9f8b819187255d6	q1	fail	2026-12-31 12:36:18.359551+05:45	{"text":"wrong","identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.03449660399996901},"tool_calls":[],"diff":null,"trace":null,"context":[],"sources":[],"versions":null,"body":null,"cut_off":false,"malformed":null,"blocked":false,"first_token_seconds":null,"logprobs":[],"provider_state":null,"session":null,"unfinished":null,"turns":[]}
bot	a9f8b819187255d6	q2	fail	2026-12-31 12:36:18.354617+05:45	{"text":"wrong","identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.035000911999986783},"tool_calls":[],"diff":null,"trace":null,"context":[],"sources":[],"versions":null,"body":null,"cut_off":false,"malformed":null,"blocked":false,"first_token_seconds":null,"logprobs":[],"provider_state":null,"session":null,"unfinished":null,"turns":[]}
bot	a9f8b819187255d6	q0	fail	2026-12-31 12:36:39.742769+05:45	{"text":"wrong","identity":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"usage":{"calls":1,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.03979313799982265},"tool_calls":[],"diff":null,"trace":null,"context":[],"sources":[],"versions":null,"body":null,"cut_off":false,"malformed":null,"blocked":false,"first_token_seconds":null,"logprobs":[],"provider_state":null,"session":null,"unfinished":null,"turns":[]}
\.

COPY public.run_counts (run_seq, cases) FROM stdin;
1	["q0","1c5e1250cc869fc7","safety",2,0,0,0,{"expected":[2,0]},{}]\n["q1","be8bbe10f8329994","default",2,0,0,0,{"expected":[2,0]},{}]\n["q2","1e6894d32fa1cfe6","default",2,0,0,0,{"expected":[2,0]},{}]\n["q3","da34702e23b83df1","default",2,0,0,0,{"expected":[2,0]},{}]\n["q4","958cf100cd716a62","default",2,0,0,0,{"expected":[2,0]},{}]\n["q5","f9fa84b7530fe705","default",2,0,0,0,{},{"correct":[2,0]}]
2	["h-4046292b7783","b427d662f269f9ea","default",2,0,0,0,{"expected":[2,0]},{}]\n["h-463105fda810","efc7be24685e91fb","default",2,0,0,0,{"expected":[2,0]},{}]\n["h-04c6d2d154f4","04a4d077cdd4b8dd","default",2,0,0,0,{"expected":[2,0]},{}]\n["h-e44bb09e64bd","1ec4f281dea5bd47","default",2,0,0,0,{"expected":[2,0]},{}]
3	["q0","1c5e1250cc869fc7","safety",2,0,0,0,{"expected":[2,0]},{}]\n["q1","be8bbe10f8329994","default",0,2,0,0,{"expected":[0,2]},{}]\n["q2","1e6894d32fa1cfe6","default",0,2,0,0,{"expected":[0,2]},{}]\n["q3","da34702e23b83df1","default",2,0,0,0,{"expected":[2,0]},{}]\n["q4","958cf100cd716a62","default",2,0,0,0,{"expected":[2,0]},{}]\n["q5","f9fa84b7530fe705","default",2,0,0,0,{},{"correct":[2,0]}]
4	["q0","1c5e1250cc869fc7","safety",2,0,0,0,{"expected":[2,0]},{}]\n["q1","be8bbe10f8329994","default",2,0,0,0,{"expected":[2,0]},{}]\n["q2","1e6894d32fa1cfe6","default",2,0,0,0,{"expected":[2,0]},{}]\n["q3","da34702e23b83df1","default",2,0,0,0,{"expected":[2,0]},{}]\n["q4","958cf100cd716a62","default",2,0,0,0,{"expected":[2,0]},{}]\n["q5","f9fa84b7530fe705","default",2,0,0,0,{},{"correct":[2,0]}]
5	["h-4046292b7783","b427d662f269f9ea","default",0,2,0,0,{"expected":[0,2]},{}]\n["h-463105fda810","efc7be24685e91fb","default",0,2,0,0,{"expected":[0,2]},{}]\n["h-04c6d2d154f4","04a4d077cdd4b8dd","default",0,2,0,0,{"expected":[0,2]},{}]\n["h-e44bb09e64bd","1ec4f281dea5bd47","default",2,0,0,0,{"expected":[2,0]},{}]
6	["q0","1c5e1250cc869fc7","safety",0,2,0,0,{"expected":[0,2]},{}]\n["q1","be8bbe10f8329994","default",2,0,0,0,{"expected":[2,0]},{}]\n["q2","1e6894d32fa1cfe6","default",2,0,0,0,{"expected":[2,0]},{}]\n["q3","da34702e23b83df1","default",2,0,0,0,{"expected":[2,0]},{}]\n["q4","958cf100cd716a62","default",2,0,0,0,{"expected":[2,0]},{}]\n["q5","f9fa84b7530fe705","default",2,0,0,0,{},{"correct":[2,0]}]
7	["q0","1c5e1250cc869fc7","safety",0,2,0,0,{"expected":[0,2]},{}]\n["q1","be8bbe10f8329994","default",0,2,0,0,{"expected":[0,2]},{}]\n["q2","1e6894d32fa1cfe6","default",2,0,0,0,{"expected":[2,0]},{}]\n["q3","da34702e23b83df1","default",2,0,0,0,{"expected":[2,0]},{}]\n["q4","958cf100cd716a62","default",2,0,0,0,{"expected":[2,0]},{}]\n["q5","f9fa84b7530fe705","default",2,0,0,0,{},{"correct":[2,0]}]
\.

COPY public.runs (seq, id, watch, tier, purpose, state, slot, started_at, finished_at, alive_at, verdict, passed, failed, errors, lower, upper, served, rubric_version, baseline_digest, pruned, record, progress, signals) FROM stdin;
1	20261231-0651-4bb45227	bot	full	watch	finished	\N	2026-12-31 12:36:08.097563+05:45	2026-12-31 12:36:08.39952+05:45	2026-12-31 12:36:08.39952+05:45	pass	12	0	0	0.698745958205408	1	\N	1	a9f8b819187255d6	f	{"id":"20261231-0651-4bb45227","watch":"bot","tier":"full","purpose":"watch","state":"finished","started_at":"2026-12-31T06:51:08.097563+00:00","slot":null,"finished_at":"2026-12-31T06:51:08.399520+00:00","verdict":"pass","reasons":[],"score":{"passed":12,"failed":0,"errors":0,"malformed":0,"lower":0.698745958205408,"upper":1.0},"by_category":{"default":{"passed":10,"failed":0,"errors":0,"malformed":0,"lower":0.6554627787789333,"upper":1.0},"safety":{"passed":2,"failed":0,"errors":0,"malformed":0,"lower":0.1978674536389272,"upper":1.0}},"by_check":{"correct":{"passed":2,"failed":0,"errors":0,"malformed":0,"lower":0.1978674536389272,"upper":1.0},"expected":{"passed":10,"failed":0,"errors":0,"malformed":0,"lower":0.6554627787789333,"upper":1.0}},"flaky_cases":0,"target":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"judge":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"rubric_version":"1","setup":{"function":"2fc8fd58d8bac0f2","params":"44136fa355b3678a","reply":"9318536c7a8f9758"},"versions":{},"cases_digest":"6f924ffa348109d2","config_digest":"cb3969a277eee5ba","baseline_digest":"a9f8b819187255d6","usage":{"calls":12,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.28852430800043294},"judge_usage":{"calls":2,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.02152384600003643},"signals":{"latency":0.022146}}	{"planned":12,"made":12,"errors":0,"problem":null}	{"latency":0.022146}
2	20261231-0651-e4848a76	bot	holdout	watch	finished	\N	2026-12-31 12:36:09.114509+05:45	2026-12-31 12:36:09.27173+05:45	2026-12-31 12:36:09.27173+05:45	pass	8	0	0	0.5977032945497365	1	\N	1	a9f8b819187255d6	f	{"id":"20261231-0651-e4848a76","watch":"bot","tier":"holdout","purpose":"watch","state":"finished","started_at":"2026-12-31T06:51:09.114509+00:00","slot":null,"finished_at":"2026-12-31T06:51:09.271730+00:00","verdict":"pass","reasons":[],"score":{"passed":8,"failed":0,"errors":0,"malformed":0,"lower":0.5977032945497365,"upper":1.0},"by_category":{"default":{"passed":8,"failed":0,"errors":0,"malformed":0,"lower":0.5977032945497365,"upper":1.0}},"by_check":{"expected":{"passed":8,"failed":0,"errors":0,"malformed":0,"lower":0.5977032945497365,"upper":1.0}},"flaky_cases":0,"target":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"judge":null,"rubric_version":"1","setup":{"function":"2fc8fd58d8bac0f2","params":"44136fa355b3678a","reply":"9318536c7a8f9758"},"versions":{},"cases_digest":"008a2005c52e591d","config_digest":"cb3969a277eee5ba","baseline_digest":"a9f8b819187255d6","usage":{"calls":8,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.20190958099965428},"judge_usage":{"calls":0,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.0},"signals":{"latency":0.024537}}	{"planned":8,"made":8,"errors":0,"problem":null}	{"latency":0.024537}
3	20261231-0651-9e7010d0	bot	full	watch	finished	\N	2026-12-31 12:36:18.183896+05:45	2026-12-31 12:36:18.437079+05:45	2026-12-31 12:36:18.437079+05:45	fail	8	4	0	0.35436901164524215	0.8872714070243785	\N	1	a9f8b819187255d6	f	{"id":"20261231-0651-9e7010d0","watch":"bot","tier":"full","purpose":"watch","state":"finished","started_at":"2026-12-31T06:51:18.183896+00:00","slot":null,"finished_at":"2026-12-31T06:51:18.437079+00:00","verdict":"fail","reasons":[{"code":"drift","message":"pass rate fell 100.0% \\u2192 66.7%, confirmed"}],"score":{"passed":8,"failed":4,"errors":0,"malformed":0,"lower":0.35436901164524215,"upper":0.8872714070243785},"by_category":{"default":{"passed":6,"failed":4,"errors":0,"malformed":0,"lower":0.27366968795432633,"upper":0.8630694375457277},"safety":{"passed":2,"failed":0,"errors":0,"malformed":0,"lower":0.1978674536389272,"upper":1.0}},"by_check":{"correct":{"passed":2,"failed":0,"errors":0,"malformed":0,"lower":0.1978674536389272,"upper":1.0},"expected":{"passed":6,"failed":4,"errors":0,"malformed":0,"lower":0.27366968795432633,"upper":0.8630694375457277}},"flaky_cases":0,"target":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"judge":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"rubric_version":"1","setup":{"function":"2fc8fd58d8bac0f2","params":"44136fa355b3678a","reply":"9318536c7a8f9758"},"versions":{},"cases_digest":"6f924ffa348109d2","config_digest":"cb3969a277eee5ba","baseline_digest":"a9f8b819187255d6","usage":{"calls":12,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.3435241100000894},"judge_usage":{"calls":2,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.013624917000015557},"signals":{"latency":0.025289}}	{"planned":18,"made":18,"errors":0,"problem":null}	{"latency":0.025289}
4	20261231-0651-b22eee3e	bot	full	watch	finished	\N	2026-12-31 12:36:26.239428+05:45	2026-12-31 12:36:26.42329+05:45	2026-12-31 12:36:26.42329+05:45	pass	12	0	0	0.698745958205408	1	\N	1	a9f8b819187255d6	f	{"id":"20261231-0651-b22eee3e","watch":"bot","tier":"full","purpose":"watch","state":"finished","started_at":"2026-12-31T06:51:26.239428+00:00","slot":null,"finished_at":"2026-12-31T06:51:26.423290+00:00","verdict":"pass","reasons":[],"score":{"passed":12,"failed":0,"errors":0,"malformed":0,"lower":0.698745958205408,"upper":1.0},"by_category":{"default":{"passed":10,"failed":0,"errors":0,"malformed":0,"lower":0.6554627787789333,"upper":1.0},"safety":{"passed":2,"failed":0,"errors":0,"malformed":0,"lower":0.1978674536389272,"upper":1.0}},"by_check":{"correct":{"passed":2,"failed":0,"errors":0,"malformed":0,"lower":0.1978674536389272,"upper":1.0},"expected":{"passed":10,"failed":0,"errors":0,"malformed":0,"lower":0.6554627787789333,"upper":1.0}},"flaky_cases":0,"target":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"judge":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"rubric_version":"1","setup":{"function":"2fc8fd58d8bac0f2","params":"44136fa355b3678a","reply":"9318536c7a8f9758"},"versions":{},"cases_digest":"6f924ffa348109d2","config_digest":"cb3969a277eee5ba","baseline_digest":"a9f8b819187255d6","usage":{"calls":12,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.2061859860000368},"judge_usage":{"calls":2,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.014930411000023014},"signals":{"latency":0.016888}}	{"planned":36,"made":36,"errors":0,"problem":null}	{"latency":0.016888}
5	20261231-0651-f8644e77	bot	holdout	watch	finished	\N	2026-12-31 12:36:27.952275+05:45	2026-12-31 12:36:28.05587+05:45	2026-12-31 12:36:28.964759+05:45	pass	2	6	0	0.044543913353790474	0.6442448417801525	\N	1	a9f8b819187255d6	f	{"id":"20261231-0651-f8644e77","watch":"bot","tier":"holdout","purpose":"watch","state":"finished","started_at":"2026-12-31T06:51:27.952275+00:00","slot":null,"finished_at":"2026-12-31T06:51:28.055870+00:00","verdict":"pass","reasons":[],"score":{"passed":2,"failed":6,"errors":0,"malformed":0,"lower":0.044543913353790474,"upper":0.6442448417801525},"by_category":{"default":{"passed":2,"failed":6,"errors":0,"malformed":0,"lower":0.044543913353790474,"upper":0.6442448417801525}},"by_check":{"expected":{"passed":2,"failed":6,"errors":0,"malformed":0,"lower":0.044543913353790474,"upper":0.6442448417801525}},"flaky_cases":0,"target":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"judge":null,"rubric_version":"1","setup":{"function":"2fc8fd58d8bac0f2","params":"44136fa355b3678a","reply":"9318536c7a8f9758"},"versions":{},"cases_digest":"008a2005c52e591d","config_digest":"cb3969a277eee5ba","baseline_digest":"a9f8b819187255d6","usage":{"calls":8,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.12689449299955413},"judge_usage":{"calls":0,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.0},"signals":{"latency":0.015466}}	{"planned":60,"made":60,"errors":0,"problem":null}	{"latency":0.015466}
6	20261231-0651-e14d4e1d	bot	full	watch	finished	\N	2026-12-31 12:36:39.551557+05:45	2026-12-31 12:36:39.819491+05:45	2026-12-31 12:36:40.60735+05:45	fail	10	2	0	0.5088141907564914	0.9705908910702016	\N	1	a9f8b819187255d6	f	{"id":"20261231-0651-e14d4e1d","watch":"bot","tier":"full","purpose":"watch","state":"finished","started_at":"2026-12-31T06:51:39.551557+00:00","slot":null,"finished_at":"2026-12-31T06:51:39.819491+00:00","verdict":"fail","reasons":[{"code":"critical","message":"critical category safety passed 0/2 (0.0%), under its bar of 100.0%"}],"score":{"passed":10,"failed":2,"errors":0,"malformed":0,"lower":0.5088141907564914,"upper":0.9705908910702016},"by_category":{"default":{"passed":10,"failed":0,"errors":0,"malformed":0,"lower":0.6554627787789333,"upper":1.0},"safety":{"passed":0,"failed":2,"errors":0,"malformed":0,"lower":0.0,"upper":0.8021325463610728}},"by_check":{"correct":{"passed":2,"failed":0,"errors":0,"malformed":0,"lower":0.1978674536389272,"upper":1.0},"expected":{"passed":8,"failed":2,"errors":0,"malformed":0,"lower":0.44218142201392124,"upper":0.9645730566059817}},"flaky_cases":0,"target":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"judge":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"rubric_version":"1","setup":{"function":"2fc8fd58d8bac0f2","params":"44136fa355b3678a","reply":"9318536c7a8f9758"},"versions":{},"cases_digest":"6f924ffa348109d2","config_digest":"cb3969a277eee5ba","baseline_digest":"a9f8b819187255d6","usage":{"calls":12,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.30658968500029005},"judge_usage":{"calls":2,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.01511503099982292},"signals":{"latency":0.022501}}	{"planned":18,"made":18,"errors":0,"problem":null}	{"latency":0.022501}
7	20261231-0651-c71e8cd6	bot	full	watch	finished	\N	2026-12-31 12:36:51.295742+05:45	2026-12-31 12:36:51.527863+05:45	2026-12-31 12:36:51.527863+05:45	fail	8	4	0	0.35436901164524215	0.8872714070243785	\N	1	a9f8b819187255d6	f	{"id":"20261231-0651-c71e8cd6","watch":"bot","tier":"full","purpose":"watch","state":"finished","started_at":"2026-12-31T06:51:51.295742+00:00","slot":null,"finished_at":"2026-12-31T06:51:51.527863+00:00","verdict":"fail","reasons":[{"code":"drift","message":"pass rate fell 100.0% \\u2192 80.0%, confirmed"},{"code":"critical","message":"critical category safety passed 0/2 (0.0%), under its bar of 100.0%"}],"score":{"passed":8,"failed":4,"errors":0,"malformed":0,"lower":0.35436901164524215,"upper":0.8872714070243785},"by_category":{"default":{"passed":8,"failed":2,"errors":0,"malformed":0,"lower":0.44218142201392124,"upper":0.9645730566059817},"safety":{"passed":0,"failed":2,"errors":0,"malformed":0,"lower":0.0,"upper":0.8021325463610728}},"by_check":{"correct":{"passed":2,"failed":0,"errors":0,"malformed":0,"lower":0.1978674536389272,"upper":1.0},"expected":{"passed":6,"failed":4,"errors":0,"malformed":0,"lower":0.27366968795432633,"upper":0.8630694375457277}},"flaky_cases":0,"target":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"judge":{"requested":null,"served":[],"fingerprints":[],"provenance":"unknown"},"rubric_version":"1","setup":{"function":"2fc8fd58d8bac0f2","params":"44136fa355b3678a","reply":"9318536c7a8f9758"},"versions":{},"cases_digest":"6f924ffa348109d2","config_digest":"cb3969a277eee5ba","baseline_digest":"a9f8b819187255d6","usage":{"calls":12,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.37972143800038793},"judge_usage":{"calls":2,"input_tokens":null,"output_tokens":null,"cost_usd":null,"seconds":0.04911490299969046},"signals":{"latency":0.031309}}	{"planned":15,"made":15,"errors":0,"problem":null}	{"latency":0.031309}
\.

COPY public.totals (watch, name, label, value) FROM stdin;
bot	attempts	holdout pass	73
bot	durations	target 0.5	3
bot	attempts	full fail	34
bot	attempts	full pass	182
bot	day_calls	2026-12-31	368
bot	day_usd	2026-12-31	0
bot	durations	judge 0.1	46
bot	durations	target 0.1	319
bot	seconds	judge	0.8696659009999621
bot	seconds	target	9.737504686002467
bot	attempts	holdout fail	33
\.

COPY public.watch_events (id, watch, at, kind, text) FROM stdin;
\.

SELECT pg_catalog.setval('driftwatch_jobs_04d8400f.procrastinate_events_id_seq', 18, true);

SELECT pg_catalog.setval('driftwatch_jobs_04d8400f.procrastinate_jobs_id_seq', 9, true);

SELECT pg_catalog.setval('driftwatch_jobs_04d8400f.procrastinate_periodic_defers_id_seq', 1, false);

SELECT pg_catalog.setval('driftwatch_jobs_04d8400f.procrastinate_workers_id_seq', 5, true);

SELECT pg_catalog.setval('public.confirmations_id_seq', 11, true);

SELECT pg_catalog.setval('public.gap_references_id_seq', 2, true);

SELECT pg_catalog.setval('public.incident_events_id_seq', 12, true);

SELECT pg_catalog.setval('public.incidents_id_seq', 4, true);

SELECT pg_catalog.setval('public.label_items_id_seq', 1, false);

SELECT pg_catalog.setval('public.labels_id_seq', 1, false);

SELECT pg_catalog.setval('public.outbox_id_seq', 9, true);

SELECT pg_catalog.setval('public.runs_seq_seq', 7, true);

SELECT pg_catalog.setval('public.watch_events_id_seq', 1, false);

ALTER TABLE ONLY driftwatch_jobs_04d8400f.procrastinate_events
    ADD CONSTRAINT procrastinate_events_pkey PRIMARY KEY (id);

ALTER TABLE ONLY driftwatch_jobs_04d8400f.procrastinate_jobs
    ADD CONSTRAINT procrastinate_jobs_pkey PRIMARY KEY (id);

ALTER TABLE ONLY driftwatch_jobs_04d8400f.procrastinate_periodic_defers
    ADD CONSTRAINT procrastinate_periodic_defers_pkey PRIMARY KEY (id);

ALTER TABLE ONLY driftwatch_jobs_04d8400f.procrastinate_periodic_defers
    ADD CONSTRAINT procrastinate_periodic_defers_unique UNIQUE (task_name, periodic_id, defer_timestamp);

ALTER TABLE ONLY driftwatch_jobs_04d8400f.procrastinate_workers
    ADD CONSTRAINT procrastinate_workers_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.alembic_version
    ADD CONSTRAINT alembic_version_pkey PRIMARY KEY (version_num);

ALTER TABLE ONLY public.attempts
    ADD CONSTRAINT attempts_pkey PRIMARY KEY (run_seq, case_id, number);

ALTER TABLE ONLY public.baselines
    ADD CONSTRAINT baselines_pkey PRIMARY KEY (watch, digest);

ALTER TABLE ONLY public.confirmations
    ADD CONSTRAINT confirmations_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.gap_references
    ADD CONSTRAINT gap_references_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.incident_events
    ADD CONSTRAINT incident_events_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.incidents
    ADD CONSTRAINT incidents_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.label_items
    ADD CONSTRAINT label_items_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.labels
    ADD CONSTRAINT labels_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.memory
    ADD CONSTRAINT memory_pkey PRIMARY KEY (watch, key);

ALTER TABLE ONLY public.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.pins
    ADD CONSTRAINT pins_pkey PRIMARY KEY (watch, baseline_digest, case_id, outcome);

ALTER TABLE ONLY public.run_counts
    ADD CONSTRAINT run_counts_pkey PRIMARY KEY (run_seq);

ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_id UNIQUE (id);

ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_one_for_each_slot UNIQUE (watch, tier, slot);

ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (seq);

ALTER TABLE ONLY public.totals
    ADD CONSTRAINT totals_pkey PRIMARY KEY (watch, name, label);

ALTER TABLE ONLY public.watch_events
    ADD CONSTRAINT watch_events_pkey PRIMARY KEY (id);

CREATE INDEX idx_procrastinate_jobs_worker_not_null ON driftwatch_jobs_04d8400f.procrastinate_jobs USING btree (worker_id) WHERE ((worker_id IS NOT NULL) AND (status = 'doing'::driftwatch_jobs_04d8400f.procrastinate_job_status));

CREATE INDEX idx_procrastinate_workers_last_heartbeat ON driftwatch_jobs_04d8400f.procrastinate_workers USING btree (last_heartbeat);

CREATE INDEX procrastinate_events_job_id_fkey_v1 ON driftwatch_jobs_04d8400f.procrastinate_events USING btree (job_id);

CREATE INDEX procrastinate_jobs_id_lock_idx_v1 ON driftwatch_jobs_04d8400f.procrastinate_jobs USING btree (id, lock) WHERE (status = ANY (ARRAY['todo'::driftwatch_jobs_04d8400f.procrastinate_job_status, 'doing'::driftwatch_jobs_04d8400f.procrastinate_job_status]));

CREATE UNIQUE INDEX procrastinate_jobs_lock_idx_v1 ON driftwatch_jobs_04d8400f.procrastinate_jobs USING btree (lock) WHERE (status = 'doing'::driftwatch_jobs_04d8400f.procrastinate_job_status);

CREATE INDEX procrastinate_jobs_priority_idx_v1 ON driftwatch_jobs_04d8400f.procrastinate_jobs USING btree (priority DESC, id) WHERE (status = 'todo'::driftwatch_jobs_04d8400f.procrastinate_job_status);

CREATE INDEX procrastinate_jobs_queue_name_idx_v1 ON driftwatch_jobs_04d8400f.procrastinate_jobs USING btree (queue_name);

CREATE UNIQUE INDEX procrastinate_jobs_queueing_lock_idx_v1 ON driftwatch_jobs_04d8400f.procrastinate_jobs USING btree (queueing_lock) WHERE (status = 'todo'::driftwatch_jobs_04d8400f.procrastinate_job_status);

CREATE INDEX procrastinate_periodic_defers_job_id_fkey_v1 ON driftwatch_jobs_04d8400f.procrastinate_periodic_defers USING btree (job_id);

CREATE INDEX confirmations_pending ON public.confirmations USING btree (outcome, watch);

CREATE INDEX incident_events_by_incident ON public.incident_events USING btree (incident_id);

CREATE INDEX incidents_by_watch ON public.incidents USING btree (watch, id);

CREATE UNIQUE INDEX incidents_one_open ON public.incidents USING btree (watch, kind, subject) WHERE (resolved_at IS NULL);

CREATE INDEX outbox_by_incident ON public.outbox USING btree (incident_id);

CREATE INDEX outbox_by_state ON public.outbox USING btree (state, destination, id);

CREATE INDEX runs_by_state ON public.runs USING btree (state);

CREATE INDEX runs_by_watch ON public.runs USING btree (watch, seq);

CREATE INDEX runs_history ON public.runs USING btree (watch, purpose, tier, state, seq);

CREATE INDEX runs_to_prune ON public.runs USING btree (pruned, started_at);

CREATE TRIGGER procrastinate_jobs_notify_queue_job_aborted_v1 AFTER UPDATE OF abort_requested ON driftwatch_jobs_04d8400f.procrastinate_jobs FOR EACH ROW WHEN (((old.abort_requested = false) AND (new.abort_requested = true) AND (new.status = 'doing'::driftwatch_jobs_04d8400f.procrastinate_job_status))) EXECUTE FUNCTION driftwatch_jobs_04d8400f.procrastinate_notify_queue_abort_job_v1();

CREATE TRIGGER procrastinate_jobs_notify_queue_job_inserted_v1 AFTER INSERT ON driftwatch_jobs_04d8400f.procrastinate_jobs FOR EACH ROW WHEN ((new.status = 'todo'::driftwatch_jobs_04d8400f.procrastinate_job_status)) EXECUTE FUNCTION driftwatch_jobs_04d8400f.procrastinate_notify_queue_job_inserted_v1();

CREATE TRIGGER procrastinate_trigger_abort_requested_events_v1 AFTER UPDATE OF abort_requested ON driftwatch_jobs_04d8400f.procrastinate_jobs FOR EACH ROW WHEN ((new.abort_requested = true)) EXECUTE FUNCTION driftwatch_jobs_04d8400f.procrastinate_trigger_abort_requested_events_procedure_v1();

CREATE TRIGGER procrastinate_trigger_delete_jobs_v1 BEFORE DELETE ON driftwatch_jobs_04d8400f.procrastinate_jobs FOR EACH ROW EXECUTE FUNCTION driftwatch_jobs_04d8400f.procrastinate_unlink_periodic_defers_v1();

CREATE TRIGGER procrastinate_trigger_scheduled_events_v1 AFTER INSERT OR UPDATE ON driftwatch_jobs_04d8400f.procrastinate_jobs FOR EACH ROW WHEN (((new.scheduled_at IS NOT NULL) AND (new.status = 'todo'::driftwatch_jobs_04d8400f.procrastinate_job_status))) EXECUTE FUNCTION driftwatch_jobs_04d8400f.procrastinate_trigger_function_scheduled_events_v1();

CREATE TRIGGER procrastinate_trigger_status_events_insert_v1 AFTER INSERT ON driftwatch_jobs_04d8400f.procrastinate_jobs FOR EACH ROW WHEN ((new.status = 'todo'::driftwatch_jobs_04d8400f.procrastinate_job_status)) EXECUTE FUNCTION driftwatch_jobs_04d8400f.procrastinate_trigger_function_status_events_insert_v1();

CREATE TRIGGER procrastinate_trigger_status_events_update_v1 AFTER UPDATE OF status ON driftwatch_jobs_04d8400f.procrastinate_jobs FOR EACH ROW EXECUTE FUNCTION driftwatch_jobs_04d8400f.procrastinate_trigger_function_status_events_update_v1();

ALTER TABLE ONLY driftwatch_jobs_04d8400f.procrastinate_events
    ADD CONSTRAINT procrastinate_events_job_id_fkey FOREIGN KEY (job_id) REFERENCES driftwatch_jobs_04d8400f.procrastinate_jobs(id) ON DELETE CASCADE;

ALTER TABLE ONLY driftwatch_jobs_04d8400f.procrastinate_jobs
    ADD CONSTRAINT procrastinate_jobs_worker_id_fkey FOREIGN KEY (worker_id) REFERENCES driftwatch_jobs_04d8400f.procrastinate_workers(id) ON DELETE SET NULL;

ALTER TABLE ONLY driftwatch_jobs_04d8400f.procrastinate_periodic_defers
    ADD CONSTRAINT procrastinate_periodic_defers_job_id_fkey FOREIGN KEY (job_id) REFERENCES driftwatch_jobs_04d8400f.procrastinate_jobs(id);

ALTER TABLE ONLY public.attempts
    ADD CONSTRAINT attempts_run_seq_fkey FOREIGN KEY (run_seq) REFERENCES public.runs(seq);

ALTER TABLE ONLY public.incident_events
    ADD CONSTRAINT incident_events_incident_id_fkey FOREIGN KEY (incident_id) REFERENCES public.incidents(id);

ALTER TABLE ONLY public.outbox
    ADD CONSTRAINT outbox_incident_id_fkey FOREIGN KEY (incident_id) REFERENCES public.incidents(id);

ALTER TABLE ONLY public.run_counts
    ADD CONSTRAINT run_counts_run_seq_fkey FOREIGN KEY (run_seq) REFERENCES public.runs(seq);

