-- CreateEnum
CREATE TYPE "Role" AS ENUM ('VIEWER', 'EDITOR', 'ADMIN');

-- CreateEnum
CREATE TYPE "ImportState" AS ENUM ('STAGING', 'DONE', 'UNDONE');

-- CreateEnum
CREATE TYPE "CheckRole" AS ENUM ('SUSCEPTIBLE', 'RESISTANT', 'STANDARD');

-- CreateEnum
CREATE TYPE "Decision" AS ENUM ('ADVANCE', 'DROP');

-- CreateEnum
CREATE TYPE "InoculationMethod" AS ENUM ('DROPLET', 'SPRAY');

-- CreateEnum
CREATE TYPE "LeafSide" AS ENUM ('UPPER', 'UNDER');

-- CreateEnum
CREATE TYPE "ImageState" AS ENUM ('QUEUED', 'GRADED', 'INBOX', 'FAILED');

-- CreateEnum
CREATE TYPE "ScaleSource" AS ENUM ('ruler', 'label', 'scanner');

-- CreateEnum
CREATE TYPE "PlacedBy" AS ENUM ('LABEL', 'NAME', 'PERSON');

-- CreateEnum
CREATE TYPE "GradeSource" AS ENUM ('MODEL', 'PERSON');

-- CreateTable
CREATE TABLE "Person" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "email" TEXT NOT NULL,
    "emailVerified" BOOLEAN NOT NULL DEFAULT false,
    "image" TEXT,
    "role" "Role" NOT NULL,
    "disabled" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" TIMESTAMPTZ NOT NULL,

    CONSTRAINT "Person_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Account" (
    "id" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "providerId" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "password" TEXT,
    "accessToken" TEXT,
    "refreshToken" TEXT,
    "idToken" TEXT,
    "accessTokenExpiresAt" TIMESTAMPTZ,
    "refreshTokenExpiresAt" TIMESTAMPTZ,
    "scope" TEXT,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" TIMESTAMPTZ NOT NULL,

    CONSTRAINT "Account_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Session" (
    "id" TEXT NOT NULL,
    "token" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "ipAddress" TEXT,
    "userAgent" TEXT,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" TIMESTAMPTZ NOT NULL,
    "expiresAt" TIMESTAMPTZ NOT NULL,

    CONSTRAINT "Session_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Verification" (
    "id" TEXT NOT NULL,
    "identifier" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" TIMESTAMPTZ NOT NULL,
    "expiresAt" TIMESTAMPTZ NOT NULL,

    CONSTRAINT "Verification_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Invitation" (
    "id" SERIAL NOT NULL,
    "digest" TEXT NOT NULL,
    "role" "Role" NOT NULL,
    "note" TEXT,
    "authorId" TEXT,
    "expiresAt" TIMESTAMPTZ NOT NULL,

    CONSTRAINT "Invitation_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ApiToken" (
    "id" SERIAL NOT NULL,
    "digest" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "ownerId" TEXT NOT NULL,
    "readOnly" BOOLEAN NOT NULL,
    "expiresAt" TIMESTAMPTZ NOT NULL,
    "lastUsedAt" TIMESTAMPTZ,

    CONSTRAINT "ApiToken_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Member" (
    "experimentId" INTEGER NOT NULL,
    "userId" TEXT NOT NULL,

    CONSTRAINT "Member_pkey" PRIMARY KEY ("experimentId","userId")
);

-- CreateTable
CREATE TABLE "PostedScore" (
    "id" SERIAL NOT NULL,
    "key" TEXT NOT NULL,
    "replicateId" INTEGER NOT NULL,
    "leaf" INTEGER NOT NULL,
    "whole" BOOLEAN NOT NULL,
    "dpi" INTEGER,
    "measure" TEXT NOT NULL,
    "value" DOUBLE PRECISION,
    "remarks" JSONB NOT NULL,

    CONSTRAINT "PostedScore_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "PostedPhoto" (
    "id" SERIAL NOT NULL,
    "replicateId" INTEGER NOT NULL,
    "details" JSONB NOT NULL,
    "imageId" INTEGER,

    CONSTRAINT "PostedPhoto_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Cultivar" (
    "id" SERIAL NOT NULL,
    "name" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "sameAsId" INTEGER,

    CONSTRAINT "Cultivar_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Isolate" (
    "id" SERIAL NOT NULL,
    "name" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "mock" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "Isolate_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Protocol" (
    "id" SERIAL NOT NULL,
    "name" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "definition" JSONB NOT NULL,

    CONSTRAINT "Protocol_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Model" (
    "sha256" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "manifest" JSONB NOT NULL,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Model_pkey" PRIMARY KEY ("sha256")
);

-- CreateTable
CREATE TABLE "ModelVersion" (
    "id" SERIAL NOT NULL,
    "protocolName" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "modelSha256" TEXT NOT NULL,
    "author" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "warnings" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "adopted" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "ModelVersion_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Storage" (
    "id" INTEGER NOT NULL DEFAULT 1,
    "digest" TEXT NOT NULL,
    "bucket" TEXT,

    CONSTRAINT "Storage_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Snapshot" (
    "id" SERIAL NOT NULL,
    "experimentId" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "author" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "leafRows" INTEGER NOT NULL,
    "sha256" TEXT NOT NULL,
    "columns" JSONB NOT NULL,

    CONSTRAINT "Snapshot_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SnapshotPage" (
    "id" SERIAL NOT NULL,
    "snapshotId" INTEGER NOT NULL,
    "level" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "cells" TEXT NOT NULL,

    CONSTRAINT "SnapshotPage_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ScoreImport" (
    "id" SERIAL NOT NULL,
    "experimentId" INTEGER NOT NULL,
    "fileName" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "settings" TEXT NOT NULL,
    "author" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "state" "ImportState" NOT NULL DEFAULT 'STAGING',
    "readings" INTEGER NOT NULL,
    "reliesOn" INTEGER[] DEFAULT ARRAY[]::INTEGER[],
    "undoneBy" TEXT,

    CONSTRAINT "ScoreImport_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Experiment" (
    "id" SERIAL NOT NULL,
    "name" TEXT NOT NULL,
    "key" TEXT,
    "protocolId" INTEGER NOT NULL,
    "modelSha256" TEXT NOT NULL,
    "owner" TEXT,
    "plan" JSONB,
    "generated" BOOLEAN NOT NULL DEFAULT false,
    "restricted" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "lockedAt" TIMESTAMPTZ,
    "lockedBy" TEXT,
    "deletedAt" TIMESTAMPTZ,
    "staging" BOOLEAN NOT NULL DEFAULT false,
    "revision" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "Experiment_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Entry" (
    "id" SERIAL NOT NULL,
    "experimentId" INTEGER NOT NULL,
    "cultivarId" INTEGER NOT NULL,
    "role" "CheckRole",
    "decision" "Decision",
    "note" TEXT,

    CONSTRAINT "Entry_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Inoculation" (
    "id" SERIAL NOT NULL,
    "experimentId" INTEGER NOT NULL,
    "isolateId" INTEGER,
    "date" DATE,
    "batchName" TEXT,
    "plannedBatch" INTEGER,
    "method" "InoculationMethod",
    "sporesPerMl" DOUBLE PRECISION,
    "volumeMicrolitres" DOUBLE PRECISION,
    "side" "LeafSide",
    "controlsOverride" TEXT,

    CONSTRAINT "Inoculation_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Replicate" (
    "id" SERIAL NOT NULL,
    "inoculationId" INTEGER NOT NULL,
    "cultivarId" INTEGER NOT NULL,
    "mergedFromId" INTEGER,
    "block" TEXT NOT NULL,
    "planned" BOOLEAN NOT NULL DEFAULT false,
    "position" INTEGER,
    "labelCode" TEXT,
    "leavesExpected" INTEGER,

    CONSTRAINT "Replicate_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Alert" (
    "experimentId" INTEGER NOT NULL,
    "key" TEXT NOT NULL,
    "sentBy" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "dismissedBy" TEXT,

    CONSTRAINT "Alert_pkey" PRIMARY KEY ("experimentId","key")
);

-- CreateTable
CREATE TABLE "Image" (
    "id" SERIAL NOT NULL,
    "experimentId" INTEGER NOT NULL,
    "sha256" TEXT NOT NULL,
    "path" TEXT NOT NULL,
    "hints" JSONB NOT NULL DEFAULT '{}',
    "choice" JSONB NOT NULL DEFAULT '{}',
    "labels" JSONB NOT NULL DEFAULT '[]',
    "replicateIds" INTEGER[] DEFAULT ARRAY[]::INTEGER[],
    "placedBy" "PlacedBy",
    "takenBy" TEXT,
    "takenAt" TIMESTAMP(3),
    "dpi" INTEGER,
    "side" "LeafSide",
    "width" INTEGER,
    "height" INTEGER,
    "pixelsPerMm" DOUBLE PRECISION,
    "perspective" JSONB,
    "scaleSource" "ScaleSource",
    "state" "ImageState" NOT NULL DEFAULT 'QUEUED',
    "message" TEXT,
    "question" JSONB,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "withdrawnAt" TIMESTAMPTZ,
    "replacedById" INTEGER,

    CONSTRAINT "Image_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Job" (
    "imageId" INTEGER NOT NULL,
    "claim" INTEGER NOT NULL DEFAULT 0,
    "failures" INTEGER NOT NULL DEFAULT 0,
    "freeAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "lane" TEXT NOT NULL DEFAULT '',
    "turn" BIGINT NOT NULL DEFAULT 0,

    CONSTRAINT "Job_pkey" PRIMARY KEY ("imageId")
);

-- CreateTable
CREATE TABLE "Leaf" (
    "id" SERIAL NOT NULL,
    "replicateId" INTEGER NOT NULL,
    "name" TEXT,

    CONSTRAINT "Leaf_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Observation" (
    "id" SERIAL NOT NULL,
    "experimentId" INTEGER NOT NULL,
    "leafId" INTEGER NOT NULL,
    "imageId" INTEGER,
    "position" INTEGER,
    "dpi" INTEGER,
    "removed" BOOLEAN NOT NULL DEFAULT false,
    "version" INTEGER NOT NULL DEFAULT 1,
    "reviewedBy" TEXT,
    "sites" JSONB,
    "currentGradeId" INTEGER,
    "measuredGradeId" INTEGER,
    "modelGradeId" INTEGER,
    "importId" INTEGER,

    CONSTRAINT "Observation_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Grade" (
    "id" SERIAL NOT NULL,
    "observationId" INTEGER NOT NULL,
    "source" "GradeSource" NOT NULL,
    "author" TEXT,
    "painted" BOOLEAN NOT NULL DEFAULT false,
    "modelSha256" TEXT,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "severityPercent" DOUBLE PRECISION,
    "grade" INTEGER,
    "lesionDiameterMm" DOUBLE PRECISION,
    "box" JSONB,
    "leafPixels" INTEGER,
    "lesionPixels" INTEGER,
    "pixelsByDisease" JSONB,
    "lesions" JSONB,
    "shape" JSONB,
    "uncertainty" DOUBLE PRECISION,
    "diagnosis" TEXT,
    "confidence" DOUBLE PRECISION,
    "flags" TEXT[] DEFAULT ARRAY[]::TEXT[],

    CONSTRAINT "Grade_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Mask" (
    "gradeId" INTEGER NOT NULL,
    "window" JSONB NOT NULL,
    "width" INTEGER NOT NULL,
    "height" INTEGER NOT NULL,
    "cells" BYTEA NOT NULL,
    "diseases" TEXT[] DEFAULT ARRAY[]::TEXT[],

    CONSTRAINT "Mask_pkey" PRIMARY KEY ("gradeId")
);

-- CreateTable
CREATE TABLE "Exclusion" (
    "id" SERIAL NOT NULL,
    "leafId" INTEGER NOT NULL,
    "observationId" INTEGER NOT NULL,
    "reason" TEXT NOT NULL,
    "note" TEXT,
    "fromDpi" INTEGER,
    "toDpi" INTEGER,

    CONSTRAINT "Exclusion_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Change" (
    "id" SERIAL NOT NULL,
    "experimentId" INTEGER,
    "imageId" INTEGER,
    "leafIds" INTEGER[] DEFAULT ARRAY[]::INTEGER[],
    "author" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "summary" TEXT NOT NULL,
    "patches" JSONB NOT NULL DEFAULT '[]',
    "revertedBy" TEXT,

    CONSTRAINT "Change_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Validation" (
    "id" SERIAL NOT NULL,
    "experimentId" INTEGER NOT NULL,
    "modelSha256" TEXT NOT NULL,
    "rater" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "finishedAt" TIMESTAMPTZ,

    CONSTRAINT "Validation_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ValidationScore" (
    "id" SERIAL NOT NULL,
    "validationId" INTEGER NOT NULL,
    "observationId" INTEGER NOT NULL,
    "gradeId" INTEGER NOT NULL,
    "modelPercent" DOUBLE PRECISION NOT NULL,
    "personPercent" DOUBLE PRECISION,

    CONSTRAINT "ValidationScore_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "Person_key_key" ON "Person"("key");

-- CreateIndex
CREATE UNIQUE INDEX "Person_email_key" ON "Person"("email");

-- CreateIndex
CREATE INDEX "Account_userId_idx" ON "Account"("userId");

-- CreateIndex
CREATE UNIQUE INDEX "Session_token_key" ON "Session"("token");

-- CreateIndex
CREATE INDEX "Session_userId_idx" ON "Session"("userId");

-- CreateIndex
CREATE INDEX "Verification_identifier_idx" ON "Verification"("identifier");

-- CreateIndex
CREATE UNIQUE INDEX "Invitation_digest_key" ON "Invitation"("digest");

-- CreateIndex
CREATE UNIQUE INDEX "ApiToken_digest_key" ON "ApiToken"("digest");

-- CreateIndex
CREATE INDEX "ApiToken_ownerId_idx" ON "ApiToken"("ownerId");

-- CreateIndex
CREATE UNIQUE INDEX "PostedScore_key_key" ON "PostedScore"("key");

-- CreateIndex
CREATE INDEX "PostedScore_replicateId_idx" ON "PostedScore"("replicateId");

-- CreateIndex
CREATE UNIQUE INDEX "Cultivar_key_key" ON "Cultivar"("key");

-- CreateIndex
CREATE INDEX "Cultivar_sameAsId_idx" ON "Cultivar"("sameAsId");

-- CreateIndex
CREATE UNIQUE INDEX "Isolate_key_key" ON "Isolate"("key");

-- CreateIndex
CREATE UNIQUE INDEX "Protocol_name_version_key" ON "Protocol"("name", "version");

-- CreateIndex
CREATE UNIQUE INDEX "ModelVersion_protocolName_version_key" ON "ModelVersion"("protocolName", "version");

-- CreateIndex
CREATE UNIQUE INDEX "Snapshot_experimentId_key_key" ON "Snapshot"("experimentId", "key");

-- CreateIndex
CREATE UNIQUE INDEX "SnapshotPage_snapshotId_level_number_key" ON "SnapshotPage"("snapshotId", "level", "number");

-- CreateIndex
CREATE INDEX "ScoreImport_experimentId_idx" ON "ScoreImport"("experimentId");

-- CreateIndex
CREATE UNIQUE INDEX "Experiment_key_key" ON "Experiment"("key");

-- CreateIndex
CREATE INDEX "Entry_cultivarId_idx" ON "Entry"("cultivarId");

-- CreateIndex
CREATE UNIQUE INDEX "Entry_experimentId_cultivarId_key" ON "Entry"("experimentId", "cultivarId");

-- CreateIndex
CREATE INDEX "Inoculation_experimentId_idx" ON "Inoculation"("experimentId");

-- CreateIndex
CREATE INDEX "Replicate_inoculationId_cultivarId_idx" ON "Replicate"("inoculationId", "cultivarId");

-- CreateIndex
CREATE INDEX "Replicate_cultivarId_idx" ON "Replicate"("cultivarId");

-- CreateIndex
CREATE UNIQUE INDEX "Replicate_labelCode_inoculationId_key" ON "Replicate"("labelCode", "inoculationId");

-- CreateIndex
CREATE INDEX "Image_experimentId_sha256_idx" ON "Image"("experimentId", "sha256");

-- CreateIndex
CREATE INDEX "Image_experimentId_state_idx" ON "Image"("experimentId", "state");

-- CreateIndex
CREATE INDEX "Image_replicateIds_idx" ON "Image" USING GIN ("replicateIds");

-- CreateIndex
CREATE INDEX "Job_turn_imageId_idx" ON "Job"("turn", "imageId");

-- CreateIndex
CREATE INDEX "Job_lane_turn_idx" ON "Job"("lane", "turn");

-- CreateIndex
CREATE INDEX "Leaf_replicateId_idx" ON "Leaf"("replicateId");

-- CreateIndex
CREATE UNIQUE INDEX "Observation_currentGradeId_key" ON "Observation"("currentGradeId");

-- CreateIndex
CREATE UNIQUE INDEX "Observation_measuredGradeId_key" ON "Observation"("measuredGradeId");

-- CreateIndex
CREATE UNIQUE INDEX "Observation_modelGradeId_key" ON "Observation"("modelGradeId");

-- CreateIndex
CREATE INDEX "Observation_importId_idx" ON "Observation"("importId");

-- CreateIndex
CREATE INDEX "Observation_imageId_idx" ON "Observation"("imageId");

-- CreateIndex
CREATE INDEX "Observation_experimentId_id_idx" ON "Observation"("experimentId", "id");

-- CreateIndex
CREATE INDEX "Observation_leafId_idx" ON "Observation"("leafId");

-- CreateIndex
CREATE INDEX "Grade_observationId_idx" ON "Grade"("observationId");

-- CreateIndex
CREATE INDEX "Exclusion_leafId_idx" ON "Exclusion"("leafId");

-- CreateIndex
CREATE INDEX "Exclusion_observationId_idx" ON "Exclusion"("observationId");

-- CreateIndex
CREATE INDEX "Change_experimentId_id_idx" ON "Change"("experimentId", "id");

-- CreateIndex
CREATE INDEX "Change_imageId_idx" ON "Change"("imageId");

-- CreateIndex
CREATE INDEX "Change_leafIds_idx" ON "Change" USING GIN ("leafIds");

-- CreateIndex
CREATE INDEX "Validation_modelSha256_idx" ON "Validation"("modelSha256");

-- CreateIndex
CREATE INDEX "ValidationScore_validationId_idx" ON "ValidationScore"("validationId");

-- AddForeignKey
ALTER TABLE "Account" ADD CONSTRAINT "Account_userId_fkey" FOREIGN KEY ("userId") REFERENCES "Person"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Session" ADD CONSTRAINT "Session_userId_fkey" FOREIGN KEY ("userId") REFERENCES "Person"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Invitation" ADD CONSTRAINT "Invitation_authorId_fkey" FOREIGN KEY ("authorId") REFERENCES "Person"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ApiToken" ADD CONSTRAINT "ApiToken_ownerId_fkey" FOREIGN KEY ("ownerId") REFERENCES "Person"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Member" ADD CONSTRAINT "Member_experimentId_fkey" FOREIGN KEY ("experimentId") REFERENCES "Experiment"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Member" ADD CONSTRAINT "Member_userId_fkey" FOREIGN KEY ("userId") REFERENCES "Person"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "PostedScore" ADD CONSTRAINT "PostedScore_replicateId_fkey" FOREIGN KEY ("replicateId") REFERENCES "Replicate"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "PostedPhoto" ADD CONSTRAINT "PostedPhoto_replicateId_fkey" FOREIGN KEY ("replicateId") REFERENCES "Replicate"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Cultivar" ADD CONSTRAINT "Cultivar_sameAsId_fkey" FOREIGN KEY ("sameAsId") REFERENCES "Cultivar"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ModelVersion" ADD CONSTRAINT "ModelVersion_modelSha256_fkey" FOREIGN KEY ("modelSha256") REFERENCES "Model"("sha256") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Snapshot" ADD CONSTRAINT "Snapshot_experimentId_fkey" FOREIGN KEY ("experimentId") REFERENCES "Experiment"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "SnapshotPage" ADD CONSTRAINT "SnapshotPage_snapshotId_fkey" FOREIGN KEY ("snapshotId") REFERENCES "Snapshot"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ScoreImport" ADD CONSTRAINT "ScoreImport_experimentId_fkey" FOREIGN KEY ("experimentId") REFERENCES "Experiment"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Experiment" ADD CONSTRAINT "Experiment_protocolId_fkey" FOREIGN KEY ("protocolId") REFERENCES "Protocol"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Experiment" ADD CONSTRAINT "Experiment_modelSha256_fkey" FOREIGN KEY ("modelSha256") REFERENCES "Model"("sha256") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Entry" ADD CONSTRAINT "Entry_experimentId_fkey" FOREIGN KEY ("experimentId") REFERENCES "Experiment"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Entry" ADD CONSTRAINT "Entry_cultivarId_fkey" FOREIGN KEY ("cultivarId") REFERENCES "Cultivar"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Inoculation" ADD CONSTRAINT "Inoculation_experimentId_fkey" FOREIGN KEY ("experimentId") REFERENCES "Experiment"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Inoculation" ADD CONSTRAINT "Inoculation_isolateId_fkey" FOREIGN KEY ("isolateId") REFERENCES "Isolate"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Replicate" ADD CONSTRAINT "Replicate_inoculationId_fkey" FOREIGN KEY ("inoculationId") REFERENCES "Inoculation"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Replicate" ADD CONSTRAINT "Replicate_cultivarId_fkey" FOREIGN KEY ("cultivarId") REFERENCES "Cultivar"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Alert" ADD CONSTRAINT "Alert_experimentId_fkey" FOREIGN KEY ("experimentId") REFERENCES "Experiment"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Image" ADD CONSTRAINT "Image_experimentId_fkey" FOREIGN KEY ("experimentId") REFERENCES "Experiment"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Image" ADD CONSTRAINT "Image_replacedById_fkey" FOREIGN KEY ("replacedById") REFERENCES "Image"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Job" ADD CONSTRAINT "Job_imageId_fkey" FOREIGN KEY ("imageId") REFERENCES "Image"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Leaf" ADD CONSTRAINT "Leaf_replicateId_fkey" FOREIGN KEY ("replicateId") REFERENCES "Replicate"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Observation" ADD CONSTRAINT "Observation_experimentId_fkey" FOREIGN KEY ("experimentId") REFERENCES "Experiment"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Observation" ADD CONSTRAINT "Observation_leafId_fkey" FOREIGN KEY ("leafId") REFERENCES "Leaf"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Observation" ADD CONSTRAINT "Observation_imageId_fkey" FOREIGN KEY ("imageId") REFERENCES "Image"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Observation" ADD CONSTRAINT "Observation_currentGradeId_fkey" FOREIGN KEY ("currentGradeId") REFERENCES "Grade"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Observation" ADD CONSTRAINT "Observation_measuredGradeId_fkey" FOREIGN KEY ("measuredGradeId") REFERENCES "Grade"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Observation" ADD CONSTRAINT "Observation_modelGradeId_fkey" FOREIGN KEY ("modelGradeId") REFERENCES "Grade"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Observation" ADD CONSTRAINT "Observation_importId_fkey" FOREIGN KEY ("importId") REFERENCES "ScoreImport"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Grade" ADD CONSTRAINT "Grade_observationId_fkey" FOREIGN KEY ("observationId") REFERENCES "Observation"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Grade" ADD CONSTRAINT "Grade_modelSha256_fkey" FOREIGN KEY ("modelSha256") REFERENCES "Model"("sha256") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Mask" ADD CONSTRAINT "Mask_gradeId_fkey" FOREIGN KEY ("gradeId") REFERENCES "Grade"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Exclusion" ADD CONSTRAINT "Exclusion_leafId_fkey" FOREIGN KEY ("leafId") REFERENCES "Leaf"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Exclusion" ADD CONSTRAINT "Exclusion_observationId_fkey" FOREIGN KEY ("observationId") REFERENCES "Observation"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Change" ADD CONSTRAINT "Change_experimentId_fkey" FOREIGN KEY ("experimentId") REFERENCES "Experiment"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Validation" ADD CONSTRAINT "Validation_experimentId_fkey" FOREIGN KEY ("experimentId") REFERENCES "Experiment"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ValidationScore" ADD CONSTRAINT "ValidationScore_validationId_fkey" FOREIGN KEY ("validationId") REFERENCES "Validation"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ValidationScore" ADD CONSTRAINT "ValidationScore_observationId_fkey" FOREIGN KEY ("observationId") REFERENCES "Observation"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
