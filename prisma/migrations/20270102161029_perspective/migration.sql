-- AlterTable
ALTER TABLE "Image" ADD COLUMN     "perspective" JSONB,
ADD COLUMN     "question" JSONB;
